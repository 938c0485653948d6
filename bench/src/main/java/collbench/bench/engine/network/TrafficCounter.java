package collbench.bench.engine.network;

import collbench.bench.engine.network.Carrier.Seen;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** How far one counter moves in each of a few runs of an operation. The least counts, since others can only add to it. */
final class TrafficCounter {
    private final Supplier<OptionalLong> total;
    private OptionalLong atStart = OptionalLong.empty();
    private long startNs;
    private long leastBytes = Long.MAX_VALUE;
    private long longestNs;
    private boolean readable = true;

    TrafficCounter(Supplier<OptionalLong> total) {
        this.total = total;
    }

    void start() {
        atStart = total.get();
        startNs = System.nanoTime();
    }

    void stop() {
        longestNs = Math.max(longestNs, System.nanoTime() - startNs);
        leastBytes = Math.min(leastBytes, sinceStart());
    }

    long leastBytes() {
        return leastBytes;
    }

    /** For a counter of this process alone. */
    Seen reached(long bytes) {
        return !readable ? Seen.UNSURE : leastBytes >= bytes ? Seen.YES : Seen.NO;
    }

    /** For a counter of the whole host, which must also stand still for as long while the ranks do nothing. */
    Seen reachedByUs(long bytes) {
        if (reached(bytes) != Seen.YES) {
            return reached(bytes);
        }
        start();
        LockSupport.parkNanos(longestNs);
        return sinceStart() < bytes / 2 ? reached(bytes) : Seen.UNSURE;
    }

    private long sinceStart() {
        OptionalLong now = total.get();
        readable &= now.isPresent() && atStart.isPresent();
        return now.orElse(0) - atStart.orElse(0);
    }
}
