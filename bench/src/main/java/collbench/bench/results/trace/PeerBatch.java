package collbench.bench.results.trace;

import collbench.bench.results.trace.CallCounts.Approximation;
import collbench.core.collective.SendReceive;
import collbench.core.data.DataType;
import java.util.BitSet;

/** Sends and receives that may have run together. Some batches have the shape of an all-to-all, or of a ring. */
final class PeerBatch {
    private static final String UNMATCHED = "no all-to-all or ring has this pattern";

    /**
     * Ranks are those of the communicator, and -1 if they are not known.
     *
     * @param ranks the communicator's size, or 0
     * @param sequence differs between calls that did not run together, where the trace has such a number
     */
    record Transfer(boolean send, DataType type, long elements, int self, int peer, int ranks, long sequence) {}

    private static final class Direction {
        final BitSet peers = new BitSet();
        int calls;
        long elements;
        long largest;
    }

    private final Transfer first;
    private final Direction sends = new Direction();
    private final Direction receives = new Direction();

    PeerBatch(Transfer first) {
        this.first = first;
    }

    /** NCCL's sequence can stay 0 for good. Then a peer that comes again, or rank 0, starts the next batch. */
    boolean takes(Transfer next) {
        Direction direction = next.send() ? sends : receives;
        return next.sequence() == first.sequence()
                && next.type() == first.type()
                && hasPeer(first)
                && hasPeer(next)
                && !direction.peers.get(next.peer())
                && (next.peer() > 0 || direction.calls == 0);
    }

    void add(Transfer transfer) {
        Direction direction = transfer.send() ? sends : receives;
        if (hasPeer(transfer)) {
            direction.peers.set(transfer.peer());
        }
        direction.calls++;
        direction.elements = Math.addExact(direction.elements, transfer.elements());
        direction.largest = Math.max(direction.largest, transfer.elements());
    }

    void countIn(CallCounts counts) {
        DataType type = first.type();
        long sentBytes = Math.multiplyExact(sends.elements, type.bytes());
        long receivedBytes = Math.multiplyExact(receives.elements, type.bytes());
        if (sends.calls == first.ranks() && receives.calls == first.ranks()) {
            double mean = (double) Math.max(sends.elements, receives.elements) / first.ranks();
            double skew = mean == 0 ? 1 : Math.max(sends.largest, receives.largest) / mean;
            counts.addAllToAll(type, sends.elements, receives.elements, skew);
        } else if (isRing()) {
            counts.add(new SendReceive(), type, sends.elements, false);
            counts.approximate(Approximation.RING, sentBytes);
        } else {
            counts.leaveOut("send", UNMATCHED, sends.calls, sentBytes);
            counts.leaveOut("receive", UNMATCHED, receives.calls, receivedBytes);
        }
    }

    private boolean isRing() {
        if (sends.calls != 1 || receives.calls != 1 || sends.elements != receives.elements || sends.elements == 0) {
            return false;
        }
        int to = sends.peers.nextSetBit(0);
        int from = receives.peers.nextSetBit(0);
        return follows(from, to) || follows(to, from);
    }

    /** Whether the ring goes from {@code before} through this rank to {@code after}. */
    private boolean follows(int before, int after) {
        int between = (before + 1) % first.ranks();
        return (between + 1) % first.ranks() == after && (first.self() < 0 || first.self() == between);
    }

    private static boolean hasPeer(Transfer transfer) {
        return transfer.peer() >= 0 && transfer.peer() < transfer.ranks();
    }
}
