package collbench.bench.node;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Tells the RDMA ports that carry no data between hosts. An HGX B200 or B300 reaches its NVSwitches through four ports of
 * a ConnectX-7 on the baseboard, and a ConnectX-8 has an {@code smi} device for the subnet manager's packets.
 */
final class ManagementPorts {
    /** The bridges of the B200 and the B300. NVIDIA's own mark is in the PCI product data, which only root can read. */
    static final Set<String> BRIDGE_BOARDS = Set.of("MT_0000001121", "NVD0000000079");

    private static final String BRIDGE_MARK = "SMDL=SW_MNG";
    private static final String BRIDGE_MODEL = "MT4129";
    private static final double BRIDGE_RATE_GB_S = 100;

    private ManagementPorts() {}

    /** @param productData of a port's adapter; the firmware is slow to give it, so it is asked only of likely ports */
    static List<Port> among(List<Port> ports, Function<Port, String> productData) {
        // Not every function of a bridge has the mark.
        Set<String> bridges = new HashSet<>(BRIDGE_BOARDS);
        for (Port port : ports) {
            if (mayBeBridge(port)
                    && !bridges.contains(port.board())
                    && productData.apply(port).contains(BRIDGE_MARK)) {
                bridges.add(port.board());
            }
        }
        return ports.stream()
                .filter(port -> bridges.contains(port.board()) || port.device().matches("smi\\d+"))
                .toList();
    }

    private static boolean mayBeBridge(Port port) {
        return port.model().equals(BRIDGE_MODEL)
                && port.linkLayer().equals("InfiniBand")
                && port.rateGbS() <= BRIDGE_RATE_GB_S
                && !port.board().isEmpty();
    }
}
