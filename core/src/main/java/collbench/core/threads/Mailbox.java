package collbench.core.threads;

import collbench.core.backend.Memory;
import collbench.core.job.Spin;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** Offers of data from one rank to another. The receiver copies straight from the sender's buffer. */
final class Mailbox {
    private static final int CAPACITY = 16;

    private final long[] addresses = new long[CAPACITY];
    private final AtomicLong offered = new AtomicLong();
    private final AtomicLong taken = new AtomicLong();

    /** Indexed by sender, then receiver. */
    static Mailbox[][] between(int ranks) {
        Mailbox[][] mailboxes = new Mailbox[ranks][ranks];
        for (Mailbox[] row : mailboxes) {
            Arrays.setAll(row, _ -> new Mailbox());
        }
        return mailboxes;
    }

    void offer(long address) {
        long next = offered.getPlain();
        if (next - taken.getAcquire() == CAPACITY) {
            throw new IllegalStateException("a round has more than " + CAPACITY + " sends to one peer");
        }
        addresses[(int) (next % CAPACITY)] = address;
        offered.setRelease(next + 1);
    }

    void take(Memory memory, long to, long bytes) {
        long next = taken.getPlain();
        for (long spins = 0; offered.getAcquire() == next; spins++) {
            Spin.pause(spins);
        }
        long from = addresses[(int) (next % CAPACITY)];
        if (from != to) {
            memory.copy(to, from, bytes);
            memory.synchronize();
        }
        taken.setRelease(next + 1);
    }

    void awaitEmpty() {
        for (long spins = 0; taken.getAcquire() != offered.getPlain(); spins++) {
            Spin.pause(spins);
        }
    }
}
