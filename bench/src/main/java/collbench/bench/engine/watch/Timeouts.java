package collbench.bench.engine.watch;

import java.time.Duration;
import java.util.Optional;

/**
 * How long a job may stand still, as the user gave it: 0 for ever, and empty for the default.
 *
 * @param measuring {@code -T}
 * @param startUp {@code --startup-timeout}
 */
public record Timeouts(Optional<Duration> measuring, Optional<Duration> startUp) {
    public static final Timeouts DEFAULT = new Timeouts(Optional.empty(), Optional.empty());

    private static final long SECOND_NS = 1_000_000_000;
    private static final int DEFAULT_SECONDS = 120;
    private static final int BATCHES_PER_TIMEOUT = 20;
    private static final int DEFAULT_START_UP_SECONDS = 300;
    private static final int RANKS_PER_START_UP_SECOND = 4;

    long measuringNs(long expectedBatchNs) {
        return measuring
                .map(Timeouts::nanoseconds)
                .orElse(Math.max(DEFAULT_SECONDS * SECOND_NS, BATCHES_PER_TIMEOUT * expectedBatchNs));
    }

    /** A library gives no sign of life while it connects, and a large job takes minutes over that. */
    long startUpNs(long ranks) {
        return startUp.map(Timeouts::nanoseconds)
                .orElse(Math.max(
                        measuringNs(0), (DEFAULT_START_UP_SECONDS + ranks / RANKS_PER_START_UP_SECOND) * SECOND_NS));
    }

    private static long nanoseconds(Duration limit) {
        return limit.isZero() ? Long.MAX_VALUE : limit.toNanos();
    }
}
