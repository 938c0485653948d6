package collbench.bench.engine;

import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Hears of a run as it goes, never within a timed region, and then of its one outcome. Printing and saving are listeners.
 * The watchdog or a signal may end a run from another thread.
 */
public interface RunListener {
    /** In the one process that keeps the result. A listener that throws refuses the run. */
    default void started(Supplier<RunResult> soFar) {}

    /** Those of one row of a table. */
    default void points(List<Point> points) {}

    default void event(RunEvent event) {}

    default void warning(String text) {}

    default void finding(Finding finding) {}

    /** The last chance to fail the run: a {@link BenchException} from here becomes a finding of a failed write. */
    default void ending(RunResult result) {}

    /** How long {@link #ending} is likely to take. A job that is ended by force allows for that. Any thread may ask. */
    default Duration timeToEnd() {
        return Duration.ZERO;
    }

    /** The outcome. It comes again if the job fails afterwards, as when the library hangs while it closes. */
    default void finished(RunResult result) {}
}
