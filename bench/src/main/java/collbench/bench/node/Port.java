package collbench.bench.node;

/**
 * A port of an RDMA device, in the kernel's words.
 *
 * @param state such as {@code ACTIVE}, {@code INIT} or {@code DOWN}
 * @param physicalState such as {@code LinkUp}, {@code Polling} or {@code Disabled}
 * @param linkLayer {@code InfiniBand}, {@code Ethernet} for RoCE, or {@code Unknown}
 * @param model the adapter's type; empty if its driver does not tell
 */
public record Port(
        String device, int number, String state, String physicalState, String linkLayer, double rateGbS, String model) {
    public boolean up() {
        return state.startsWith("ACTIVE");
    }

    /** Such as {@code mlx5_0:1}, as UCX and NCCL name it. */
    public String name() {
        return device + ":" + number;
    }
}
