package collbench.bench.engine;

import collbench.core.result.Skip;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Something that a listener may want to show. An experiment may have events of its own. */
public interface RunEvent {
    /** The start-up is over. */
    record Measuring() implements RunEvent {}

    /** The points up to the next {@link TableEnded} are of this collective and algorithm. */
    record TableStarted(String collective, String algorithm) implements RunEvent {}

    record TableEnded() implements RunEvent {}

    /** The result has grown by something other than points, and should be saved. */
    record Checkpoint() implements RunEvent {}

    /** What has been left out since the start-up. The experiment adds it to the result too. */
    record Skipped(List<Skip> skips) implements RunEvent {}

    /** A line of the command's own output. */
    record Line(String text) implements RunEvent {}

    /**
     * How far long work has come.
     *
     * @param unit such as "sizes"
     * @param left if the experiment knows better than that the rest goes as fast
     */
    record Advanced(long done, long total, String unit, Optional<Duration> left) implements RunEvent {}

    /** A fault of collbench's own. */
    record Crashed(Throwable cause) implements RunEvent {}
}
