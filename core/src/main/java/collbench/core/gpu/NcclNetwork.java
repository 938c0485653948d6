package collbench.core.gpu;

import collbench.core.result.Network;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How NCCL moves one process's data, as far as its log has told.
 *
 * @param name of the network between nodes, as NCCL has it
 * @param provider libfabric's, under aws-ofi-nccl
 * @param paths those of the connections made so far
 */
record NcclNetwork(String name, String provider, Set<Route> paths) {
    enum Route {
        GPU_DIRECT(" via (COLL)?NET/.*/GDRDMA"),
        NETWORK(" via (COLL)?NET/"),
        NVLINK_BETWEEN_HOSTS(" via P2P/MNNVL"),
        PEER_TO_PEER(" via P2P/"),
        SHARED_MEMORY(" via (SHM/|direct shared memory)");

        private final Pattern sign;

        Route(String sign) {
            this.sign = Pattern.compile(sign);
        }
    }

    static final NcclNetwork UNKNOWN = new NcclNetwork("unknown", "", Set.of());

    private static final Pattern CHOICE = Pattern.compile("NCCL INFO Using network (.+)");
    private static final Pattern PROVIDER = Pattern.compile("NET/OFI Selected [Pp]rovider is ([^\\s,]+)");

    /** NCCL's and RCCL's own verbs, and the plugins of NVIDIA, Google and AMD that take their place. */
    private static final Pattern VERBS =
            Pattern.compile("(?i)IB(ext.*|-CAST)?|ROCM-IB|SPCX|gIB|RCCL-ANP|UCX(-.*)?|NCCL RDMA Plugin.*");

    NcclNetwork hearing(String line) {
        Matcher choice = CHOICE.matcher(line);
        if (choice.find()) {
            return new NcclNetwork(choice.group(1).strip(), provider, paths);
        }
        Matcher selected = PROVIDER.matcher(line);
        if (selected.find()) {
            return new NcclNetwork(name, selected.group(1), paths);
        }
        for (Route route : Route.values()) {
            if (route.sign.matcher(line).find()) {
                Set<Route> more = EnumSet.of(route);
                more.addAll(paths);
                return new NcclNetwork(name, provider, more);
            }
        }
        return this;
    }

    NcclNetwork withPaths(Set<Route> all) {
        return new NcclNetwork(name, provider, all);
    }

    /** The name that {@code --transport} has for it, or else its own. */
    String label() {
        if (name.matches("(?i).*libfabric.*|ofi")) {
            return "ofi";
        }
        return VERBS.matcher(name).matches() ? "ib" : name.equalsIgnoreCase("Socket") ? "socket" : name;
    }

    /** A plugin that is not known here may well be for verbs. The traffic shows later if it uses TCP. */
    boolean mayBe(String transport) {
        return label().equals(transport) || (transport.equals("ib") && !label().matches("socket|ofi"));
    }

    /** Of this process's own paths. */
    Network kind() {
        if (!paths.contains(Route.NETWORK) && !paths.contains(Route.GPU_DIRECT)) {
            return paths.contains(Route.NVLINK_BETWEEN_HOSTS) ? Network.RDMA : Network.SHARED_MEMORY;
        }
        return switch (label()) {
            case "ib" -> Network.RDMA;
            case "socket" -> Network.TCP;
            case "ofi" ->
                provider.matches("(efa|verbs|cxi|mlx|opx|psm2)\\b.*")
                        ? Network.RDMA
                        : provider.matches("(tcp|sockets|net)\\b.*") ? Network.TCP : Network.UNKNOWN;
            default -> Network.UNKNOWN;
        };
    }

    /** Such as {@code ofi (efa, GPUDirect RDMA, P2P within nodes)} or {@code ib (not used, P2P within nodes)}. */
    String describe() {
        List<String> details = new ArrayList<>();
        if (label().equals("ofi") && !provider.isEmpty()) {
            details.add(provider);
        } else if (label().equals("ib") && !name.equals("IB")) {
            details.add(name);
        }
        if (paths.contains(Route.GPU_DIRECT)) {
            details.add(paths.contains(Route.NETWORK) ? "GPUDirect RDMA in part" : "GPUDirect RDMA");
        } else if (!paths.contains(Route.NETWORK)) {
            details.add("not used");
        } else if (!label().equals("socket")) {
            details.add("no GPUDirect RDMA");
        }
        if (paths.contains(Route.NVLINK_BETWEEN_HOSTS)) {
            details.add("NVLink between nodes");
        }
        boolean p2p = paths.contains(Route.PEER_TO_PEER);
        if (paths.contains(Route.SHARED_MEMORY)) {
            details.add((p2p ? "P2P and " : "") + "shared memory within nodes");
        } else if (p2p) {
            details.add("P2P within nodes");
        }
        return details.isEmpty() ? label() : label() + " (" + String.join(", ", details) + ")";
    }
}
