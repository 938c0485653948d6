package collbench.bench.watch;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * How long a job may stand still, as the user gave it: 0 for ever, and empty for the default.
 *
 * @param seconds {@code -T}
 * @param startUpSeconds {@code --startup-timeout}
 */
public record Timeouts(OptionalInt seconds, OptionalInt startUpSeconds) {
    public static final Timeouts DEFAULT = new Timeouts(OptionalInt.empty(), OptionalInt.empty());

    private static final long SECOND_NS = 1_000_000_000;
    private static final int DEFAULT_SECONDS = 120;
    private static final int BATCHES_PER_TIMEOUT = 20;
    private static final int DEFAULT_START_UP_SECONDS = 300;
    private static final int RANKS_PER_START_UP_SECOND = 4;

    long measuringNs(long expectedBatchNs) {
        return seconds.isPresent()
                ? nanoseconds(seconds.getAsInt())
                : Math.max(nanoseconds(DEFAULT_SECONDS), BATCHES_PER_TIMEOUT * expectedBatchNs);
    }

    /** A library gives no sign of life while it connects, and a large job takes minutes over that. */
    long startUpNs(long ranks) {
        return startUpSeconds.isPresent()
                ? nanoseconds(startUpSeconds.getAsInt())
                : Math.max(measuringNs(0), nanoseconds(DEFAULT_START_UP_SECONDS + ranks / RANKS_PER_START_UP_SECOND));
    }

    /** How long our own code may spin for another rank: long enough for the watchdog to speak first. */
    public Duration patience() {
        int limit = seconds.orElse(DEFAULT_SECONDS);
        return limit == 0 ? Duration.ofDays(365) : Duration.ofSeconds(2L * limit + 10);
    }

    private static long nanoseconds(long seconds) {
        return seconds == 0 ? Long.MAX_VALUE : seconds * SECOND_NS;
    }
}
