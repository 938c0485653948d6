package collbench.bench.cli;

import collbench.bench.engine.RunEvent;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** How far long work has come: one line that redraws on a terminal, and in a batch log a line now and then. */
final class ProgressLine {
    private static final String ERASE_LINE = "\r\033[K";

    /** Short work needs none. After this, each line in a log waits twice as long as the last, up to the longest pause. */
    private static final long FIRST_LINE_NS = Duration.ofSeconds(10).toNanos();

    private static final long LONGEST_PAUSE_NS = Duration.ofMinutes(5).toNanos();

    private final PrintWriter err;
    private final BooleanSupplier isTerminal;
    private final LongSupplier clockNs;
    private boolean redraws;
    private volatile boolean drawn;
    private long startNs;
    private long dueNs;

    ProgressLine(PrintWriter err, BooleanSupplier isTerminal, LongSupplier clockNs) {
        this.err = err;
        this.isTerminal = isTerminal;
        this.clockNs = clockNs;
    }

    void start() {
        redraws = isTerminal.getAsBoolean();
        startNs = clockNs.getAsLong();
        dueNs = redraws ? 0 : FIRST_LINE_NS;
    }

    void show(RunEvent.Advanced state) {
        long elapsedNs = clockNs.getAsLong() - startNs;
        if (elapsedNs < dueNs || state.done() >= state.total()) {
            return;
        }
        Duration left = state.left()
                .orElseGet(() -> Duration.ofNanos(elapsedNs)
                        .multipliedBy(state.total() - state.done())
                        .dividedBy(state.done()));
        // With a # in front, parsers of a log that holds both streams pass over it.
        String line = "# progress: " + state.done() + " of " + state.total() + " " + state.unit() + ", about "
                + rounded(left) + " left";
        if (redraws) {
            drawn = true;
            err.print(ERASE_LINE + line);
            err.flush();
        } else {
            dueNs = elapsedNs + Math.min(elapsedNs, LONGEST_PAUSE_NS);
            err.println(line);
        }
    }

    /** Before anything else is printed. */
    void clear() {
        if (drawn) {
            drawn = false;
            err.print(ERASE_LINE);
            err.flush();
        }
    }

    private static String rounded(Duration time) {
        long seconds = Math.max(1, time.toSeconds());
        if (seconds < 100) {
            return seconds + " s";
        }
        long minutes = (seconds + 30) / 60;
        return minutes < 100 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }
}
