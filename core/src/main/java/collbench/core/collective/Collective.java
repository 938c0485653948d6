package collbench.core.collective;

import collbench.core.Named;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.schedule.Schedule;
import java.util.List;
import java.util.Optional;

/** The arithmetic of one collective, as nccl-tests defines it. Counts and offsets are in elements. */
public interface Collective extends Named {
    /** The table's {@code count} for a message of {@code elements}: all of it, or one rank's block. */
    long count(long elements, DataType type, int ranks);

    default long sendCount(Workload work) {
        return work.count();
    }

    default long receiveCount(Workload work) {
        return work.count();
    }

    /** Bus bandwidth over algorithm bandwidth. */
    double busFactor(int ranks);

    /** What the receive buffer of {@code rank} must hold afterwards. */
    List<Expected> expected(Workload work, int rank);

    /** The plainest form of this collective in sends and receives, for a library that has no call for it. */
    Schedule pointToPoint(Workload work, int rank);

    default boolean reduces() {
        return false;
    }

    default boolean rooted() {
        return false;
    }

    /** False if there is no message, and so one figure in place of a curve. */
    default boolean hasSize() {
        return true;
    }

    /** Whether it goes there and back. Its time is then half of what the first rank measures, on one buffer, as in OSU. */
    default boolean isRoundTrip() {
        return false;
    }

    /** Whether the send buffer of {@code rank} is read at all. */
    default boolean hasInput(Workload work, int rank) {
        return true;
    }

    default long inPlaceSendOffset(Workload work, int rank) {
        return 0;
    }

    default long inPlaceReceiveOffset(Workload work, int rank) {
        return 0;
    }

    /** False where running in place overwrites data that is still to be sent: it is timed, but cannot be checked. */
    default boolean checkedInPlace() {
        return true;
    }

    /** The bytes that algorithm bandwidth counts. */
    default long movedBytes(Workload work) {
        return work.bytes();
    }

    /** The table's {@code redop}. */
    default String opLabel(ReduceOp op) {
        return reduces() ? op.label() : "none";
    }

    /** Why this collective is not defined on so many ranks, if it is not. */
    default Optional<String> refusal(int ranks) {
        return Optional.empty();
    }
}
