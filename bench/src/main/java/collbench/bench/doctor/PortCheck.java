package collbench.bench.doctor;

import collbench.bench.node.Port;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the RDMA ports that are down or slow, among those that are meant to be used. Most hosts have ports that were never
 * cabled, or that serve storage at another speed.
 *
 * @param lists the settings that name devices
 */
record PortCheck(List<Port> ports, List<DeviceList> lists) {
    /** Fewer Ethernet adapters of a kind may as well be for storage and the front end. */
    private static final int FEWEST_RAILS = 4;

    private static final String UNLESS_MEANT =
            "; if it is meant to be so, name the ports to use in UCX_NET_DEVICES or NCCL_IB_HCA";

    List<Fault> findings() {
        List<DeviceList> choosing =
                lists.stream().filter(list -> list.choosesAmong(ports)).toList();
        List<Port> allowed = ports.stream()
                .filter(port -> choosing.isEmpty() || choosing.stream().anyMatch(list -> list.allows(port)))
                .toList();
        return allowed.stream()
                .flatMap(port -> (port.up() ? checkRate(port, allowed) : checkDown(port, allowed)).stream())
                .toList();
    }

    private Optional<Fault> checkDown(Port port, List<Port> allowed) {
        if (lists.stream().noneMatch(list -> list.demands(port, ports)) && !seemsCabled(port, allowed)) {
            return Optional.empty();
        }
        boolean lacksManager =
                port.physicalState().equals("LinkUp") && port.linkLayer().equals("InfiniBand");
        return Optional.of(Fault.of(
                "port " + port.name() + " is down (" + port.state() + ", " + port.physicalState() + ")",
                (lacksManager
                                ? "the link is there, so see that a subnet manager runs"
                                : "check its cable and its switch port")
                        + UNLESS_MEANT));
    }

    /**
     * An Ethernet port counts if it is one of a RoCE fabric's rails. An InfiniBand port counts unless it is one of several
     * of a kind that are all down, beside a larger set that works.
     */
    private static boolean seemsCabled(Port port, List<Port> allowed) {
        List<Port> alike = like(port, allowed);
        long up = alike.stream().filter(Port::up).count();
        if (!port.linkLayer().equals("InfiniBand")) {
            return up >= FEWEST_RAILS && up > alike.size() - up;
        }
        return up > 0
                || alike.size() < 2
                || allowed.stream()
                        .noneMatch(other -> other.up()
                                && other.linkLayer().equals(port.linkLayer())
                                && like(other, allowed).size() > alike.size());
    }

    private static Optional<Fault> checkRate(Port port, List<Port> allowed) {
        return like(port, allowed).stream()
                .filter(other -> other.up() && other.rateGbS() > port.rateGbS())
                .max(Comparator.comparingDouble(Port::rateGbS))
                .map(fastest -> Fault.of(
                        "port " + port.name() + " runs at " + NetworkChecks.rate(port.rateGbS())
                                + ", but its neighbour " + fastest.name() + " at "
                                + NetworkChecks.rate(fastest.rateGbS()),
                        "reseat or replace its cable, and look at its width and speed with ibstat" + UNLESS_MEANT));
    }

    private static List<Port> like(Port port, List<Port> ports) {
        return ports.stream().filter(port::isLike).toList();
    }
}
