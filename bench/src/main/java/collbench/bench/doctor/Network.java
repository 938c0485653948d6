package collbench.bench.doctor;

import collbench.bench.cluster.Roster;
import collbench.bench.node.Port;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks a host's network devices, and the settings that name them.
 *
 * @param lockedMemoryLimitBytes of this process; RDMA pins every buffer that it uses
 */
record Network(List<String> interfaces, List<Port> ports, long lockedMemoryLimitBytes) {
    private static final long ENOUGH_LOCKED_BYTES = 2L << 30;

    /**
     * A variable that names devices.
     *
     * @param byPrefix as NCCL matches, unless the value starts with {@code =}
     */
    private record Selector(String variable, boolean ofInterfaces, boolean ofPorts, boolean byPrefix) {}

    private static final List<Selector> SELECTORS = List.of(
            new Selector("UCX_NET_DEVICES", true, true, false),
            new Selector("NCCL_SOCKET_IFNAME", true, false, true),
            new Selector("NCCL_IB_HCA", false, true, true),
            new Selector("OMPI_MCA_btl_tcp_if_include", true, false, false),
            new Selector("OMPI_MCA_oob_tcp_if_include", true, false, false),
            new Selector("OMPI_MCA_btl_openib_if_include", false, true, false));

    List<Finding> check(Map<String, String> settings) {
        List<Finding> findings = new ArrayList<>();
        List<Port> chosen = new ArrayList<>();
        for (Selector selector : SELECTORS) {
            String value = settings.getOrDefault(selector.variable, "");
            // Neither a list of what to leave out, nor a subnet or a range, has to match anything.
            List<String> entries = Stream.of(value.replaceFirst("^=", "").split(","))
                    .filter(entry -> !value.startsWith("^") && !entry.matches("|all|.*[/\\[].*"))
                    .toList();
            List<String> devices = devices(selector);
            List<String> missing = new ArrayList<>();
            for (String entry : entries) {
                Predicate<String> named = matcher(selector, entry, value.startsWith("="));
                ports.stream()
                        .filter(port -> selector.ofPorts && named.test(port.name()))
                        .forEach(chosen::add);
                if (devices.stream().noneMatch(named)) {
                    missing.add(Finding.visible(entry));
                }
            }
            // NCCL needs one interface, so a list of prefixes such as "eth,en" is a list of alternatives.
            boolean alternatives = selector.byPrefix && selector.ofInterfaces;
            if (!missing.isEmpty() && !(alternatives && missing.size() < entries.size())) {
                findings.add(new Finding(
                        selector.variable,
                        selector.variable + " names " + Roster.some(missing, ", ") + ", which the host does not have",
                        devices.isEmpty()
                                ? "unset it, or load the adapter's driver (in a container, pass in /dev/infiniband)"
                                : "choose from " + String.join(", ", devices)));
            }
        }
        findings.addAll(checkPorts(chosen));
        if (ports.stream().anyMatch(Port::up) && lockedMemoryLimitBytes < ENOUGH_LOCKED_BYTES) {
            findings.add(Finding.of(
                    "locked memory is limited to " + lockedMemoryLimitBytes / 1024
                            + " KiB, so RDMA cannot register large buffers",
                    "make ulimit -l unlimited: memlock in /etc/security/limits.conf, LimitMEMLOCK=infinity for slurmd"
                            + " with PropagateResourceLimitsExcept=MEMLOCK, or docker run --ulimit memlock=-1"));
        }
        return findings;
    }

    /** Such as "8 at 400 Gb/s, 1 at 100 Gb/s", which is equal on equal hosts whatever their devices are called. */
    String portsUp() {
        List<Double> rates = ports.stream()
                .filter(Port::up)
                .map(Port::rateGbS)
                .sorted()
                .toList()
                .reversed();
        List<String> counts = rates.stream()
                .distinct()
                .map(rate -> rates.stream().filter(rate::equals).count() + " at " + rate(rate))
                .toList();
        return counts.isEmpty() ? "none" : String.join(" and ", counts);
    }

    static String rate(double gbS) {
        return BigDecimal.valueOf(gbS).stripTrailingZeros().toPlainString() + " Gb/s";
    }

    /** Hosts have ports that were never cabled. So where settings name ports only those count, and Ethernet ports only then. */
    private List<Finding> checkPorts(List<Port> chosen) {
        List<Port> meant = ports.stream()
                .filter(port ->
                        chosen.isEmpty() ? port.up() || port.linkLayer().equals("InfiniBand") : chosen.contains(port))
                .toList();
        List<Finding> findings = new ArrayList<>();
        for (Port port : meant) {
            Port fastest = port;
            for (Port other : meant) {
                boolean alike = other.linkLayer().equals(port.linkLayer())
                        && other.model().equals(port.model());
                fastest = other.up() && alike && other.rateGbS() > fastest.rateGbS() ? other : fastest;
            }
            String unlessMeant = "; if it is meant to be so, name the ports to use in UCX_NET_DEVICES or NCCL_IB_HCA";
            if (!port.up()) {
                findings.add(Finding.of(
                        "port " + port.name() + " is down (" + port.state() + ", " + port.physicalState() + ")",
                        (port.physicalState().equals("LinkUp")
                                        ? "the link is there, so see that a subnet manager runs"
                                        : "check its cable and its switch port")
                                + unlessMeant));
            } else if (fastest.rateGbS() > port.rateGbS()) {
                findings.add(Finding.of(
                        "port " + port.name() + " runs at " + rate(port.rateGbS()) + ", but its neighbour "
                                + fastest.name() + " at " + rate(fastest.rateGbS()),
                        "reseat or replace its cable, and look at its width and speed with ibstat" + unlessMeant));
            }
        }
        return findings;
    }

    private List<String> devices(Selector selector) {
        return Stream.concat(
                        ports.stream().map(Port::name).filter(_ -> selector.ofPorts),
                        interfaces.stream().filter(_ -> selector.ofInterfaces))
                .toList();
    }

    /** UCX wants a port's number; the others take a device for all its ports. NCCL allows more fields after the port. */
    private static Predicate<String> matcher(Selector selector, String entry, boolean exact) {
        String[] parts = selector.ofPorts ? entry.split(":", -1) : new String[] {entry};
        String name = Pattern.quote(parts[0]).replace("*", "\\E.*\\Q") + (selector.byPrefix && !exact ? "[^:]*" : "");
        String anyPort = selector.ofInterfaces ? "" : "(:\\d+)?";
        String port = parts.length > 1 && !parts[1].isEmpty() ? ":" + Pattern.quote(parts[1]) : anyPort;
        return Pattern.compile(name + port).asMatchPredicate();
    }
}
