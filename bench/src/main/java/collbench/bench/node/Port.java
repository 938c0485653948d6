package collbench.bench.node;

/**
 * A port of an RDMA device, in the kernel's words.
 *
 * @param state such as {@code ACTIVE}, {@code INIT} or {@code DOWN}
 * @param physicalState such as {@code LinkUp}, {@code Polling} or {@code Disabled}
 * @param linkLayer {@code InfiniBand}, {@code Ethernet} for RoCE, or {@code Unknown}, as for EFA
 * @param model the adapter's type; empty if its driver does not tell
 * @param board the product that the chip is built into: its {@code board_id}, or else its PCI ids; empty for a software
 *     device
 */
public record Port(
        String device,
        int number,
        String state,
        String physicalState,
        String linkLayer,
        double rateGbS,
        String model,
        String board) {
    public boolean up() {
        return state.startsWith("ACTIVE");
    }

    /** Such as {@code mlx5_0:1}, as UCX and NCCL name it. */
    public String name() {
        return device + ":" + number;
    }

    /**
     * Whether the two should be equally fast. The model says less than the board: one chip is sold at several speeds, and
     * bnxt_re gives a free description in its place. A software device is as fast as the interface below it.
     */
    public boolean isLike(Port other) {
        return linkLayer.equals(other.linkLayer)
                && board.equals(other.board)
                && (!board.isEmpty() || (!model.isEmpty() && model.equals(other.model)));
    }
}
