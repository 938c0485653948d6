package collbench.bench.engine.timing;

import collbench.core.backend.Pulse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Notices when this process does not run. Inside a collective, a rank that is stopped and one that waits for it take
 * equally long. But in the one that waits, another thread still wakes on time.
 */
public final class Heartbeat implements AutoCloseable {
    /** Seldom enough to cost a rank that shares its core under a thousandth of it. */
    private static final long LONGEST_PERIOD_NS = 25_000_000;

    private static final long SHORTEST_PERIOD_NS = 1_000_000;

    /** On a busy core, the JVM's threads get as little as this share of the time for which they hold a rank up. */
    private static final int JVM_SHARE = 4;

    /** So much work is rare, and hardly meets a stall by chance. It is believed on a host that is busier still. */
    private static final long LONG_WORK_NS = 100_000_000;

    private static final int JVM_SHARE_OF_LONG_WORK = 20;

    /** A time in which the process did not run, and which was no pause of the JVM's own. */
    public record Freeze(long startNs, long lengthNs) {}

    /** The clocks at one moment. It is filled again and again, so that a beat allocates nothing. */
    public static final class Clocks {
        public long nowNs;
        /** Those since the last reading. */
        public List<Freeze> freezes = List.of();
        /** The total processor time of the compilers and the collector. */
        public long jvmNs;
        /** Since the last reading, no operation can have taken longer than this. */
        public long longestOperationNs;
    }

    private final JvmActivity jvm = new JvmActivity();
    private final List<Freeze> freezes = new ArrayList<>();
    private final Pulse pulse;
    private final long periodNs;
    private final long shortestFreezeNs;
    private long lastNs = System.nanoTime();
    private long lastJvmNs = jvm.totalNs();
    private long issued;
    private long issuedAfterNs = lastNs;
    private long longestOperationNs;
    private volatile boolean closed;

    /**
     * @param pulse of the one worker that reads this
     * @param shortestFreezeNs a shorter gap is taken for the scheduler's ordinary delay
     */
    public Heartbeat(Pulse pulse, long shortestFreezeNs) {
        this.pulse = pulse;
        this.periodNs = Math.clamp(shortestFreezeNs / 5, SHORTEST_PERIOD_NS, LONGEST_PERIOD_NS);
        this.shortestFreezeNs = shortestFreezeNs;
        Thread.ofPlatform().daemon().name("heartbeat").start(() -> {
            while (!closed) {
                LockSupport.parkNanos(periodNs);
                beat();
            }
        });
    }

    /** Whether so much processor time of the JVM's explains a delay. */
    public static boolean isOfJvm(long jvmNs, long delayNs) {
        return jvmNs * (jvmNs > LONG_WORK_NS ? JVM_SHARE_OF_LONG_WORK : JVM_SHARE) >= delayNs;
    }

    /** It is a beat too, since after a freeze the worker may run before the heartbeat's own thread does. */
    public synchronized void read(Clocks clocks) {
        beat();
        clocks.nowNs = lastNs;
        clocks.freezes = freezes.isEmpty() ? List.of() : List.copyOf(freezes);
        freezes.clear();
        clocks.jvmNs = lastJvmNs;
        clocks.longestOperationNs = longestOperationNs;
        longestOperationNs = 0;
        issuedAfterNs = lastNs;
    }

    private synchronized void beat() {
        long issuedNow = pulse.beats();
        long jvmNs = jvm.totalNs();
        long nowNs = System.nanoTime();
        long gapNs = nowNs - lastNs - periodNs;
        // Read again, since the collector may have stopped this thread right after the first reading.
        if (gapNs > shortestFreezeNs && !isOfJvm(jvm.totalNs() - lastJvmNs, gapNs)) {
            freezes.add(new Freeze(lastNs, gapNs));
        }
        longestOperationNs = Math.max(longestOperationNs, nowNs - issuedAfterNs);
        if (issuedNow != issued) {
            issued = issuedNow;
            issuedAfterNs = lastNs;
        }
        lastNs = nowNs;
        lastJvmNs = jvmNs;
    }

    @Override
    public void close() {
        closed = true;
    }
}
