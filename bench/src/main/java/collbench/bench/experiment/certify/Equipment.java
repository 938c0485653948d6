package collbench.bench.experiment.certify;

import collbench.bench.doctor.Checkup;
import collbench.bench.engine.Session;
import collbench.bench.node.Port;
import collbench.bench.node.Sysfs;
import collbench.bench.text.Words;
import collbench.core.gpu.NcclSettings;
import collbench.core.result.Certificate;
import collbench.core.result.GpuInventory;
import collbench.core.telemetry.GpuMonitor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one host has.
 *
 * @param devices of its ranks
 * @param ports its RDMA ports that are up
 * @param usable those that the settings of any of its ranks allow
 * @param gpusInHost also those that the job does not have; 0 if that is not known
 * @param versions of its drivers and firmware
 */
record Equipment(
        String host,
        List<Unit> devices,
        List<Port> ports,
        List<Port> usable,
        int gpusInHost,
        Map<String, String> versions) {
    /** @param gpu null on host memory, and where no management library answers */
    record Unit(String name, String busId, @Nullable GpuInventory gpu) {}

    private record OfWorker(
            int firstRank,
            List<Unit> devices,
            Map<String, String> setting,
            List<Port> ports,
            int gpusInHost,
            Map<String, String> versions) {}

    /** Gives the worker that leads that of each host. Every worker calls it together. */
    static List<Equipment> gather(Session session, List<String> hostOfRank) {
        session.progress().phase("taking the inventory");
        Sysfs sysfs = Sysfs.ofThisHost();
        List<Unit> devices = session.world().communicator().members().stream()
                .map(member -> member.memory().device())
                .map(device -> new Unit(
                        device.name(),
                        device.busId(),
                        GpuMonitor.find(device.busId())
                                .map(GpuMonitor::inventory)
                                .orElse(null)))
                .toList();
        Map<String, String> versions = new TreeMap<>(sysfs.drivers());
        versions.put("kernel", System.getProperty("os.version"));
        OfWorker mine = new OfWorker(
                session.world().rank(0),
                devices,
                deviceSetting(session),
                sysfs.ports().stream().filter(Port::up).toList(),
                gpusInHost(sysfs),
                versions);
        return session.gather(List.of(mine)).stream()
                .collect(Collectors.groupingBy(
                        worker -> hostOfRank.get(worker.firstRank), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(host -> of(host.getKey(), host.getValue()))
                .toList();
    }

    private static Equipment of(String host, List<OfWorker> workers) {
        OfWorker first = workers.getFirst();
        return new Equipment(
                host,
                workers.stream().flatMap(worker -> worker.devices.stream()).toList(),
                workers.stream()
                        .flatMap(worker -> worker.ports.stream())
                        .distinct()
                        .toList(),
                workers.stream()
                        .flatMap(worker -> Checkup.usable(worker.ports, worker.setting).stream())
                        .distinct()
                        .toList(),
                first.gpusInHost,
                first.versions);
    }

    /** The one that the library in use goes by. */
    private static Map<String, String> deviceSetting(Session session) {
        boolean mpi = session.selection().usesMpi();
        String variable = !mpi
                ? "NCCL_IB_HCA"
                : session.world().communicator().transport().equals("ucx")
                        ? "UCX_NET_DEVICES"
                        : "OMPI_MCA_btl_openib_if_include";
        String value = (mpi
                        ? System.getenv()
                        : NcclSettings.ofThisProcess(
                                        session.selection().backend().label())
                                .values())
                .get(variable);
        return value == null ? Map.of() : Map.of(variable, value);
    }

    /** By the kernel, since a job sees only the GPUs that it was given. */
    private static int gpusInHost(Sysfs sysfs) {
        return (int) Stream.of("nvidia", "amdgpu")
                .flatMap(driver -> Sysfs.list(sysfs.root().resolve("bus/pci/drivers", driver)).stream())
                .filter(entry -> entry.contains(":"))
                .count();
    }

    Stream<GpuInventory> gpus() {
        return devices.stream().map(Unit::gpu).filter(Objects::nonNull);
    }

    /** For the sheet. */
    Certificate.Host describe(Rack rack) {
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put("switch", rack.leafOfHost().getOrDefault(host, ""));
        parts.put("ranks on a host", counted(devices.stream().map(Unit::name)));
        parts.put("GPU driver", distinct(gpus().map(GpuInventory::driver)));
        parts.put("GPU firmware", distinct(gpus().map(GpuInventory::firmware)));
        parts.put(
                "GPU links up",
                distinct(gpus().filter(gpu -> gpu.links() != null).map(Equipment::links)));
        parts.put(
                "GPU PCIe, at most",
                distinct(gpus().map(GpuInventory::pcieMax)
                        .filter(Objects::nonNull)
                        .map(pcie -> "Gen" + pcie.generation() + " x" + pcie.width())));
        parts.put(
                "RDMA ports up",
                ports.isEmpty()
                        ? "none"
                        : counted(ports.stream()
                                .map(port -> String.join(" ", port.model(), port.board(), port.linkLayer())
                                                .strip() + " at " + Words.plain(port.rateGbS()) + " Gb/s")));
        parts.putAll(versions);
        parts.values().removeIf(String::isEmpty);
        return new Certificate.Host(host, parts);
    }

    static String links(GpuInventory gpu) {
        return gpu.links() + " " + gpu.linkKind()
                + (gpu.linkGbS() == null ? "" : " at " + Words.plain(gpu.linkGbS()) + " GB/s");
    }

    private static String distinct(Stream<@Nullable String> values) {
        return values.filter(Objects::nonNull).distinct().sorted().collect(Collectors.joining(", "));
    }

    private static String counted(Stream<String> values) {
        return values
                .collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(same -> same.getValue() + " x " + same.getKey())
                .collect(Collectors.joining(", "));
    }
}
