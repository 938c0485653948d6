package collbench.core.direct;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.host.Libc;
import collbench.core.job.Spin;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.List;

/**
 * A barrier for the threads of a node, whichever processes they are in. Each writes the number of the meeting to its
 * own flag, and waits until it has seen that number in all the others.
 *
 * <p>The write is a release and the reads are acquires, so whatever a thread did before a meeting happens before
 * whatever another does after it, on any processor. There are two flags, which take turns, so that each can share a
 * cache line with the start of its half of the stage: a short message then arrives together with its flag.
 */
final class Flags {
    static final int FLAG_BYTES = Long.BYTES;

    private static final MemorySegment MEMORY = Libc.view(0, Long.MAX_VALUE);
    private static final VarHandle FLAG = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final int SPINS_PER_CLOCK_READING = 128;

    private final long[] addresses;
    private final int own;
    private final long halfBytes;
    private final List<Integer> ranks;
    private final long patienceNs;
    private long meetings;

    /**
     * @param addresses of each thread's first flag; its second lies {@code halfBytes} further on
     * @param ranks the first rank of each thread, to name one that does not come
     */
    Flags(long[] addresses, int own, long halfBytes, List<Integer> ranks, Duration patience) {
        this.addresses = addresses;
        this.own = own;
        this.halfBytes = halfBytes;
        this.ranks = ranks;
        this.patienceNs = patience.toNanos();
    }

    /** The offset of the half that belongs to the next meeting. */
    long nextHalf() {
        return (meetings & 1) * halfBytes;
    }

    void meet() {
        long half = nextHalf();
        long meeting = ++meetings;
        FLAG.setRelease(MEMORY, addresses[own] + half, meeting);
        for (int thread = 0; thread < addresses.length; thread++) {
            if ((long) FLAG.getAcquire(MEMORY, addresses[thread] + half) != meeting) {
                await(thread, half, meeting);
            }
        }
    }

    private void await(int thread, long half, long meeting) {
        long startNs = 0;
        for (long spins = 1; (long) FLAG.getAcquire(MEMORY, addresses[thread] + half) != meeting; spins++) {
            Spin.pause(spins);
            if (spins % SPINS_PER_CLOCK_READING == 0) {
                long nowNs = System.nanoTime();
                startNs = spins == SPINS_PER_CLOCK_READING ? nowNs : startNs;
                if (nowNs - startNs > patienceNs) {
                    throw missed(ranks.get(own), ranks.get(thread), Duration.ofNanos(patienceNs));
                }
            }
        }
    }

    static BenchException missed(int waiting, int absent, Duration patience) {
        return new BenchException(
                ExitStatus.TIMEOUT,
                "in the direct algorithm, rank " + waiting + " waited more than " + patience.toSeconds()
                        + " s for rank " + absent);
    }
}
