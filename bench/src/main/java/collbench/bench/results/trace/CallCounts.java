package collbench.bench.results.trace;

import collbench.core.BenchException;
import collbench.core.collective.AllToAll;
import collbench.core.collective.Collective;
import collbench.core.data.DataType;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One rank's calls on one communicator. Its memory grows with the kinds of call, and not with their number. */
final class CallCounts {
    static final int MAX_KINDS = 500_000;

    /** No buffer is this large, so a larger count is damage. */
    static final long MAX_ELEMENTS = 1L << 48;

    static final String NO_SIZE = "the trace does not give the size";

    /** From here on, an even all-to-all says little of an uneven one: its largest block sets its time. */
    private static final double MAX_SKEW = 2;

    /** What calls are counted by. */
    sealed interface Kind {}

    /** @param perRank the message has so many elements for each rank of the group */
    record Call(Collective collective, DataType type, long elements, boolean perRank) implements Kind {}

    record Omitted(String operation, String reason) implements Kind {}

    /** Ways in which a row differs, or may differ, from the calls that it stands for. */
    enum Approximation {
        UNEVEN("uneven all-to-alls are replayed as even ones of the same size"),
        SPLITS_UNKNOWN("all-to-alls are even, as the trace does not give their splits"),
        RING("a send to one neighbour and a receive from the other ran together round a ring, as sendrecv");

        final String assumption;

        Approximation(String assumption) {
            this.assumption = assumption;
        }
    }

    static final class Total {
        /** Its place among the kinds of all communicators, by the first call of each. */
        final long order;

        long calls;
        long bytes;

        Total(long order) {
            this.order = order;
        }

        void add(long moreCalls, long moreBytes) {
            calls += moreCalls;
            bytes = Math.addExact(bytes, moreBytes);
        }
    }

    private final LongSupplier order;
    private final Map<Kind, Total> totals = new HashMap<>();
    private final Map<Approximation, Total> approximations = new EnumMap<>(Approximation.class);
    private @Nullable PeerBatch batch;

    /** @param order gives ever larger numbers, and is shared by the communicators of a trace */
    CallCounts(LongSupplier order) {
        this.order = order;
    }

    void add(Collective collective, DataType type, long elements, boolean perRank) {
        endBatch();
        if (elements == 0) {
            leaveOut(collective.label(), "the message is empty", 1, 0);
        } else {
            total(new Call(collective, type, elements, perRank)).add(1, elements * type.bytes());
        }
    }

    /** @param skew the largest block over the block of an even all-to-all of this size; 0 if it is not known */
    void addAllToAll(DataType type, long sent, long received, double skew) {
        long elements = Math.max(sent, received);
        if (skew >= MAX_SKEW) {
            leaveOut("uneven alltoall", "a block is twice the mean or more", 1, elements * type.bytes());
            return;
        }
        add(new AllToAll(), type, elements, false);
        if (skew > 1 || sent != received) {
            approximate(Approximation.UNEVEN, elements * type.bytes());
        } else if (skew == 0 && elements > 0) {
            approximate(Approximation.SPLITS_UNKNOWN, elements * type.bytes());
        }
    }

    void addTransfer(PeerBatch.Transfer transfer) {
        if (batch != null && !batch.takes(transfer)) {
            endBatch();
        }
        if (batch == null) {
            batch = new PeerBatch(transfer);
        }
        batch.add(transfer);
    }

    /** The sends and receives so far did not run together with any that follow. */
    void endBatch() {
        PeerBatch ended = batch;
        batch = null;
        if (ended != null) {
            ended.countIn(this);
        }
    }

    void leaveOut(String operation, String reason, long calls, long bytes) {
        if (calls > 0) {
            total(new Omitted(operation, reason)).add(calls, bytes);
        }
    }

    void approximate(Approximation approximation, long bytes) {
        approximations.computeIfAbsent(approximation, _ -> new Total(0)).add(1, bytes);
    }

    /** Call {@link #endBatch} first. */
    Map<Kind, Total> totals() {
        return totals;
    }

    Map<Approximation, Total> approximations() {
        return approximations;
    }

    static BenchException tooManyKinds() {
        return BenchException.badInput("it has calls of more than " + MAX_KINDS
                + " different sizes; give the trace of one rank, and of fewer steps");
    }

    private Total total(Kind kind) {
        Total total = totals.get(kind);
        if (total == null) {
            if (totals.size() == MAX_KINDS) {
                throw tooManyKinds();
            }
            total = new Total(order.getAsLong());
            totals.put(kind, total);
        }
        return total;
    }
}
