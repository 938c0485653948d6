package collbench.bench.node;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which RDMA port a rank uses: the only one that it may use, or else the one nearest its GPU, as the libraries choose. */
public final class RankPort {
    private RankPort() {}

    /**
     * Empty if several would do equally.
     *
     * @param settings of the library, which NCCL also takes from its files
     * @param nccl whether NCCL or RCCL chooses, and not UCX
     * @param gpu its bus id
     */
    public static Optional<String> of(Sysfs sysfs, Map<String, String> settings, boolean nccl, @Nullable String gpu) {
        String list = settings.getOrDefault(nccl ? "NCCL_IB_HCA" : "UCX_NET_DEVICES", "all");
        Optional<Path> gpuPath = Optional.ofNullable(gpu).flatMap(id -> pciPath(sysfs, id));
        List<Port> allowed = sysfs.ports().stream()
                .filter(port -> port.up() && allows(list, nccl, port))
                .toList();
        TreeMap<Integer, List<Port>> byNearness = (nccl ? ofTheFastestKind(allowed) : allowed)
                .stream()
                        .collect(Collectors.groupingBy(
                                port -> gpuPath.map(path -> sharedBridges(path, sysfs, port))
                                        .orElse(0),
                                TreeMap::new,
                                Collectors.toList()));
        return Optional.ofNullable(byNearness.lastEntry())
                .map(Map.Entry::getValue)
                .filter(nearest -> nearest.size() == 1)
                .map(nearest -> nearest.getFirst().name());
    }

    /** NCCL goes by bandwidth before nearness, and so passes over a storage adapter. A port that came up slow stays. */
    private static List<Port> ofTheFastestKind(List<Port> ports) {
        double most = ports.stream().mapToDouble(Port::rateGbS).max().orElse(0);
        return ports.stream()
                .filter(port -> ports.stream()
                        .anyMatch(fast -> fast.rateGbS() == most && (fast.equals(port) || fast.isLike(port))))
                .toList();
    }

    /** A leading ^ lists those not to use. NCCL takes a name for a prefix, unless the list starts with =. */
    private static boolean allows(String list, boolean nccl, Port port) {
        boolean prefixes = nccl && !list.matches("\\^?=.*");
        boolean listed = Stream.of(list.replaceFirst("^\\^?=?", "").split(","))
                .map(entry -> entry.strip().split(":", -1))
                .anyMatch(entry -> (prefixes ? port.device().startsWith(entry[0]) : entry[0].equals(port.device()))
                        && (entry.length == 1 || entry[1].equals(Integer.toString(port.number()))));
        return list.equals("all") || listed != list.startsWith("^");
    }

    /** A result has a bus id without its function, as nccl-tests prints it. */
    private static Optional<Path> pciPath(Sysfs sysfs, String busId) {
        String id = busId.toLowerCase(Locale.ROOT) + (busId.contains(".") ? "" : ".0");
        return real(sysfs.root().resolve("bus/pci/devices", id));
    }

    private static int sharedBridges(Path gpu, Sysfs sysfs, Port port) {
        Path adapter = real(sysfs.root().resolve("class/infiniband", port.device(), "device"))
                .orElse(sysfs.root());
        Path shared = gpu;
        while (shared != null && !adapter.startsWith(shared)) {
            shared = shared.getParent();
        }
        return shared == null ? 0 : shared.getNameCount();
    }

    private static Optional<Path> real(Path link) {
        try {
            return Optional.of(link.toRealPath());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
