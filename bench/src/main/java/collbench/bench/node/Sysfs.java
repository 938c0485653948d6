package collbench.bench.node;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the kernel tells of a host. Whatever a kernel, a driver or a container does not show is absent, and no error. */
public record Sysfs(Path root) {
    private static final List<String> DRIVERS = List.of("nvidia", "amdgpu", "mlx5_core", "efa", "bnxt_re", "ionic");

    /** The property is for a container that has the host's tree in another place. */
    public static Sysfs ofThisHost() {
        return new Sysfs(Path.of(System.getProperty("collbench.sysfs", "/sys")));
    }

    /** Those that can carry data between hosts. */
    public List<Port> ports() {
        List<Port> ports = allPorts();
        ports.removeAll(
                ManagementPorts.among(ports, port -> read(folder(port.device()).resolve("device/vpd"))));
        return ports;
    }

    /** Such as {@code cxi0}. They do RDMA, but have no place among the kernel's RDMA ports. */
    public List<String> slingshotAdapters() {
        return list(root.resolve("class/cxi"));
    }

    /** With those that only manage switches. */
    public List<Port> allPorts() {
        List<Port> ports = new ArrayList<>();
        for (String device : list(root.resolve("class/infiniband"))) {
            for (String number : list(folder(device).resolve("ports"))) {
                Path port = folder(device).resolve("ports", number);
                // "4: ACTIVE", "5: LinkUp" and "200 Gb/sec (4X HDR)".
                String rate = read(port.resolve("rate")).split(" ", 2)[0];
                ports.add(new Port(
                        device,
                        Integer.parseInt(number),
                        read(port.resolve("state")).replaceFirst("^\\d+: ", ""),
                        read(port.resolve("phys_state")).replaceFirst("^\\d+: ", ""),
                        read(port.resolve("link_layer")),
                        rate.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(rate) : 0,
                        read(folder(device).resolve("hca_type")),
                        board(device)));
            }
        }
        return ports;
    }

    public Map<String, Long> errorCounters(Port port) {
        return ErrorCounters.read(folder(port));
    }

    /** Whether one of InfiniBand's standard counters stands at its largest value. */
    public static boolean saturated(String counter, long value) {
        return ErrorCounters.saturated(counter, value);
    }

    /** Whether a counter of this port can count no further. */
    public boolean saturated(Port port, String counter, long value) {
        return ErrorCounters.saturated(folder(port), counter, value);
    }

    /** Versions by name, such as {@code nvidia_driver}, and the adapters' {@code rdma_firmware}. */
    public Map<String, String> drivers() {
        Map<String, String> versions = new TreeMap<>();
        for (String driver : DRIVERS) {
            versions.put(driver + "_driver", read(root.resolve("module", driver, "version")));
        }
        Set<String> firmware = new TreeSet<>();
        // Every rank calls this, so it reads no port: that would be a request to the firmware.
        for (String device : list(root.resolve("class/infiniband"))) {
            if (!ManagementPorts.BRIDGE_BOARDS.contains(board(device))) {
                firmware.add(read(folder(device).resolve("fw_ver")));
            }
        }
        versions.put("rdma_firmware", String.join(" ", firmware).strip());
        versions.values().removeIf(String::isEmpty);
        return versions;
    }

    /** The cores of a list of CPUs such as {@code 0-3,64}, each by the number of its first hardware thread. */
    public BitSet cores(String cpuList) {
        BitSet cores = new BitSet();
        BitSet cpus = numbers(cpuList);
        for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
            BitSet siblings =
                    numbers(read(root.resolve("devices/system/cpu/cpu" + cpu, "topology/thread_siblings_list")));
            cores.set(siblings.isEmpty() ? cpu : siblings.nextSetBit(0));
            cpus.andNot(siblings);
        }
        return cores;
    }

    /** Reads the kernel's list format, such as {@code 0-3,64}. */
    public static BitSet numbers(String list) {
        BitSet numbers = new BitSet();
        for (String range : list.split(",", -1)) {
            String[] ends = range.strip().split("-", 2);
            if (!ends[0].isEmpty()) {
                numbers.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
            }
        }
        return numbers;
    }

    /** Empty if the file cannot be read. */
    static String read(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1).strip();
        } catch (IOException absent) {
            return "";
        }
    }

    /** The names in a folder, in order; none if it cannot be read. */
    public static List<String> list(Path folder) {
        String[] names = Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
        Arrays.sort(names);
        return List.of(names);
    }

    private String board(String device) {
        String id = read(folder(device).resolve("board_id"));
        Path pci = folder(device).resolve("device");
        return id.isEmpty() ? (read(pci.resolve("device")) + " " + read(pci.resolve("subsystem_device"))).strip() : id;
    }

    private Path folder(Port port) {
        return folder(port.device()).resolve("ports", Integer.toString(port.number()));
    }

    private Path folder(String device) {
        return root.resolve("class/infiniband", device);
    }
}
