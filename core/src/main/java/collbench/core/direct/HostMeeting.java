package collbench.core.direct;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.backend.Memory;
import collbench.core.host.Libc;
import collbench.core.job.Spin;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.List;

/**
 * The threads of a node meet in shared host memory, whichever processes they are in, once their streams have drained.
 * Each writes the number of the meeting to its own flag, and waits until it has seen that number in all the others.
 *
 * <p>The write is a release and the reads are acquires, so whatever a thread did before a meeting happens before
 * whatever another does after it, on any processor.
 *
 * <p>A thread has several slots, which take turns. Each is a flag and then a host stage, so that a short message arrives
 * in one cache line with its flag. While it waits, a thread takes the lines of its next slot back from the cores that
 * last read them. A meeting then costs one trip between cores, not two.
 */
final class HostMeeting implements Meeting {
    static final int SLOTS = 4;
    static final int FLAG_BYTES = Long.BYTES;
    static final int LINE_BYTES = 64;
    static final int STAGE_BYTES = 256;

    /** A page, since no prefetcher runs from one into the next. */
    static final long SLOT_BYTES = 4096;

    private static final MemorySegment MEMORY = Libc.view(0, Long.MAX_VALUE);
    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final int SPINS_PER_CLOCK_READING = 128;

    private final Memory[] memories;
    private final long[] slots;
    private final int own;
    private final long stageStrideBytes;
    private final List<Integer> ranks;
    private final long patienceNs;
    private long meetings;

    /**
     * @param slots the address of each thread's first slot
     * @param stageStrideBytes from one turn's stage to the next, whether they lie in the slots or on a GPU
     * @param ranks the first rank of each thread, to name one that does not come
     */
    HostMeeting(
            List<Memory> memories,
            List<Long> slots,
            int own,
            long stageStrideBytes,
            List<Integer> ranks,
            Duration patience) {
        this.memories = memories.toArray(Memory[]::new);
        this.slots = slots.stream().mapToLong(Long::longValue).toArray();
        this.own = own;
        this.stageStrideBytes = stageStrideBytes;
        this.ranks = ranks;
        this.patienceNs = patience.toNanos();
    }

    @Override
    public long nextStageOffset() {
        return turn() * stageStrideBytes;
    }

    @Override
    public void meet() {
        for (Memory memory : memories) {
            memory.synchronize();
        }
        long offset = turn() * SLOT_BYTES;
        long meeting = ++meetings;
        WORD.setRelease(MEMORY, slots[own] + offset, meeting);
        claim(slots[own] + turn() * SLOT_BYTES);
        await(offset, meeting);
    }

    private long turn() {
        return meetings & (SLOTS - 1);
    }

    /** The others had done with this slot before they came to the previous meeting. No meeting has the number 0. */
    private static void claim(long slot) {
        for (int at = 0; at < FLAG_BYTES + STAGE_BYTES; at += LINE_BYTES) {
            WORD.setOpaque(MEMORY, slot + at, 0L);
        }
    }

    private void await(long offset, long meeting) {
        long startNs = 0;
        for (long spins = 1; anyAbsent(offset, meeting); spins++) {
            Spin.pause(spins);
            if (spins % SPINS_PER_CLOCK_READING == 0) {
                long nowNs = System.nanoTime();
                startNs = spins == SPINS_PER_CLOCK_READING ? nowNs : startNs;
                if (nowNs - startNs > patienceNs) {
                    giveUp(offset, meeting);
                }
            }
        }
    }

    /** With no branch on a flag, the processor fetches them all at once. */
    private boolean anyAbsent(long offset, long meeting) {
        long difference = 0;
        for (long slot : slots) {
            difference |= (long) WORD.getAcquire(MEMORY, slot + offset) ^ meeting;
        }
        return difference != 0;
    }

    private void giveUp(long offset, long meeting) {
        for (int thread = 0; thread < slots.length; thread++) {
            if ((long) WORD.getAcquire(MEMORY, slots[thread] + offset) != meeting) {
                throw Meeting.missed(ranks.get(own), ranks.get(thread), Duration.ofNanos(patienceNs));
            }
        }
    }
}
