package collbench.core.collective;

/**
 * A workload on one rank's buffers. In-place offsets are already part of the addresses.
 *
 * @param slots how many positions the buffers rotate through; slot {@code k} adds {@code k * work.bytes()} to both
 */
public record Call(Workload work, int rank, long sendAddress, long receiveAddress, int slots) {
    /** Lays the workload out as nccl-tests does: in place, both halves lie in the receive buffer. */
    public static Call on(Workload work, int rank, long sendBuffer, long receiveBuffer, int slots) {
        if (!work.inPlace()) {
            return new Call(work, rank, sendBuffer, receiveBuffer, slots);
        }
        long sendOffsetBytes =
                work.collective().inPlaceSendOffset(work, rank) * work.type().bytes();
        long receiveOffsetBytes =
                work.collective().inPlaceReceiveOffset(work, rank) * work.type().bytes();
        return new Call(work, rank, receiveBuffer + sendOffsetBytes, receiveBuffer + receiveOffsetBytes, slots);
    }

    public boolean isRoot() {
        return rank == work.root();
    }
}
