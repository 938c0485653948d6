package collbench.bench.doctor;

import collbench.bench.node.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A setting that names network devices, read as its library reads it. None of them knows wildcards.
 *
 * @param excludes whether the entries are the devices to leave out
 */
record DeviceList(String variable, Kind kind, Match match, boolean excludes, List<String> entries) {
    enum Kind {
        INTERFACES(true, false),
        PORTS(false, true),
        BOTH(true, true);

        final boolean namesInterfaces;
        final boolean namesPorts;

        Kind(boolean namesInterfaces, boolean namesPorts) {
            this.namesInterfaces = namesInterfaces;
            this.namesPorts = namesPorts;
        }
    }

    /** What an entry must have of a device's name. */
    enum Match {
        PREFIX,
        NAME,
        NAME_AND_PORT
    }

    /** The releases of UCX that want a port's number, and know neither {@code ^} nor ranges: those before 1.21. */
    private static final String PLAIN_UCX = "1\\.(1?\\d|20)(\\..*)?";

    static List<DeviceList> in(Map<String, String> settings, String ucxVersion) {
        List<DeviceList> lists = new ArrayList<>();
        settings.forEach((variable, value) -> {
            switch (variable) {
                case "UCX_NET_DEVICES" -> lists.add(ucx(variable, value, ucxVersion));
                case "NCCL_SOCKET_IFNAME" -> lists.add(nccl(variable, Kind.INTERFACES, value));
                case "NCCL_IB_HCA" -> lists.add(nccl(variable, Kind.PORTS, value));
                case "OMPI_MCA_btl_tcp_if_include", "OMPI_MCA_oob_tcp_if_include" ->
                    lists.add(new DeviceList(variable, Kind.INTERFACES, Match.NAME, false, split(value, ".*/\\d+")));
                case "OMPI_MCA_btl_openib_if_include" ->
                    lists.add(new DeviceList(variable, Kind.PORTS, Match.NAME, false, split(value, "")));
                default -> {}
            }
        });
        return lists;
    }

    private static DeviceList nccl(String variable, Kind kind, String value) {
        Match match = value.matches("\\^?=.*") ? Match.NAME : Match.PREFIX;
        return new DeviceList(
                variable, kind, match, value.startsWith("^"), split(value.replaceFirst("^\\^?=?", ""), ""));
    }

    /** Where the version is not known a port is still wanted, since every version accepts that. */
    private static DeviceList ucx(String variable, String value, String version) {
        if (version.matches(PLAIN_UCX)) {
            return new DeviceList(variable, Kind.BOTH, Match.NAME_AND_PORT, false, split(value, "all"));
        }
        Match match = version.isEmpty() ? Match.NAME_AND_PORT : Match.NAME;
        return new DeviceList(
                variable,
                Kind.BOTH,
                match,
                value.startsWith("^"),
                split(value.replaceFirst("^\\^", ""), "all|.*\\[.*"));
    }

    /** @param notAName such as a subnet, which is not checked */
    private static List<String> split(String value, String notAName) {
        return Stream.of(value.split(","))
                .filter(entry -> !entry.isEmpty() && !entry.matches(notAName))
                .toList();
    }

    /** The entries that should match a device and do not. */
    List<String> missing(List<String> interfaces, List<Port> ports) {
        List<String> unmatched = entries.stream()
                .filter(entry -> interfaces.stream().noneMatch(name -> matches(entry, name))
                        && ports.stream().noneMatch(port -> matches(entry, port)))
                .toList();
        boolean someMatch = unmatched.size() < entries.size();
        return unmatched.stream()
                .filter(entry -> !excludes && !(someMatch && isAlternative(entry)))
                .toList();
    }

    /** Whether it tells which of these ports to use. A list of interfaces does not. */
    boolean choosesAmong(List<Port> ports) {
        return ports.stream().anyMatch(this::lists);
    }

    boolean allows(Port port) {
        return lists(port) != excludes;
    }

    /** Whether it cannot do without this port: it has the whole name, or a prefix that no working port has. */
    boolean demands(Port port, List<Port> ports) {
        return !excludes
                && entries.stream()
                        .filter(entry -> matches(entry, port))
                        .anyMatch(entry -> name(entry).equals(port.device())
                                || ports.stream().noneMatch(other -> other.up() && lists(other)));
    }

    private boolean lists(Port port) {
        return entries.stream().anyMatch(entry -> matches(entry, port));
    }

    /** NCCL needs only one interface, and portable scripts name families of adapters, as in {@code mlx5,bnxt_re}. */
    private boolean isAlternative(String entry) {
        return variable.equals("NCCL_SOCKET_IFNAME") || (match == Match.PREFIX && entry.matches(".*\\D|mlx\\d"));
    }

    /** An alias such as {@code eth0:1} stands or falls with its interface. */
    private boolean matches(String entry, String networkInterface) {
        return kind.namesInterfaces && matchesName(kind == Kind.BOTH ? entry : name(entry), networkInterface);
    }

    /** NCCL allows a rail and a plane after the port. */
    private boolean matches(String entry, Port port) {
        String[] fields = entry.split(":", -1);
        boolean anyPort = fields.length == 1 || fields[1].isEmpty();
        return kind.namesPorts
                && matchesName(name(entry), port.device())
                && (anyPort ? match != Match.NAME_AND_PORT : fields[1].equals(Integer.toString(port.number())));
    }

    private boolean matchesName(String name, String device) {
        return match == Match.PREFIX ? device.startsWith(name) : device.equals(name);
    }

    private static String name(String entry) {
        return entry.split(":", 2)[0];
    }
}
