package collbench.bench.engine.network;

import collbench.bench.engine.RankList;
import collbench.bench.engine.Session;
import collbench.bench.node.Port;
import collbench.bench.node.Sysfs;
import collbench.core.host.Libc;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Puts into words which hosts are off RDMA, and the likeliest cause. Only the worker that leads has any to tell of. */
record NetworkFaults(List<Host> workers, String transport, List<String> settings) {
    /** Those that can keep a library off RDMA. */
    private static final List<String> LIMITING =
            List.of("UCX_TLS", "OMPI_MCA_pml", "OMPI_MCA_btl", "FI_PROVIDER", "NCCL_NET", "NCCL_IB_DISABLE");

    /**
     * @param affected whether this worker's data took the network in question
     * @param portUp an RDMA port that is up, or else empty
     * @param portDown one that is down, or else empty
     */
    record Host(String name, boolean affected, long tcpBytes, String portUp, String portDown) {}

    /** Every worker calls it together. */
    static NetworkFaults gather(Session session, Sysfs sysfs, boolean affected, long tcpBytes) {
        List<Port> ports = sysfs.ports();
        Host mine = new Host(
                Libc.hostname(),
                affected,
                tcpBytes,
                Stream.concat(ports.stream().filter(Port::up).map(Port::name), sysfs.slingshotAdapters().stream())
                        .findFirst()
                        .orElse(""),
                ports.stream()
                        .filter(port -> !port.up())
                        .map(Port::name)
                        .findFirst()
                        .orElse(""));
        return new NetworkFaults(
                session.gather(List.of(mine)),
                session.world().communicator().transport(),
                LIMITING.stream()
                        .filter(name -> System.getenv(name) != null)
                        .map(name -> name + "=" + System.getenv(name))
                        .toList());
    }

    /** TCP is no surprise on one host, nor between hosts that have nothing else. */
    boolean rdmaWasMeant() {
        return workers.stream().map(Host::name).distinct().count() > 1
                && workers.stream().anyMatch(host -> !(host.portUp + host.portDown).isEmpty());
    }

    String tcp(String verb) {
        return "TCP " + verb + " the data of " + names(affected()) + cause()
                + (settings.isEmpty() ? "" : " (in force: " + String.join(" ", settings) + ")");
    }

    String unknown() {
        return "nothing shows what carries the data of " + names(affected()) + " over " + transport
                + ": neither the library nor the kernel's counters tell; run doctor there, or leave the flag out";
    }

    /** A host that has fallen back talks TCP to all the others, and so has the most of it. */
    private List<Host> affected() {
        return workers.stream()
                .filter(Host::affected)
                .sorted(Comparator.comparingLong(Host::tcpBytes).reversed())
                .toList();
    }

    private String cause() {
        List<Host> without =
                affected().stream().filter(host -> host.portUp.isEmpty()).toList();
        List<Host> down =
                without.stream().filter(host -> !host.portDown.isEmpty()).toList();
        if (!down.isEmpty()) {
            return ": the RDMA port " + down.getFirst().portDown + " is down on " + names(down)
                    + "; check its cable and its switch port, and run doctor there";
        }
        if (!without.isEmpty()) {
            return ": there is no RDMA port on " + names(without)
                    + "; load the adapter's driver, or in a container pass in /dev/infiniband";
        }
        return ", although the RDMA port " + affected().getFirst().portUp
                + " is up; ask for it with --transport, and let doctor check the settings";
    }

    private static String names(List<Host> hosts) {
        return RankList.some(hosts.stream().map(Host::name).distinct().toList(), ", ");
    }
}
