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
import java.util.function.BiConsumer;

/** What the kernel tells of a host. Whatever a kernel, a driver or a container does not show is absent, and no error. */
public record Sysfs(Path root) {
    /** Of a port's {@code counters}, those of errors, with their width in bits: they stop at their largest value. */
    private static final Map<String, Integer> ERROR_COUNTERS = Map.ofEntries(
            Map.entry("symbol_error", 16),
            Map.entry("link_error_recovery", 8),
            Map.entry("link_downed", 8),
            Map.entry("port_rcv_errors", 16),
            Map.entry("port_rcv_remote_physical_errors", 16),
            Map.entry("port_rcv_switch_relay_errors", 16),
            Map.entry("port_xmit_discards", 16),
            Map.entry("port_xmit_constraint_errors", 8),
            Map.entry("port_rcv_constraint_errors", 8),
            Map.entry("local_link_integrity_errors", 4),
            Map.entry("excessive_buffer_overrun_errors", 4),
            Map.entry("VL15_dropped", 16));

    /** Of mlx5's {@code hw_counters}, those of lost packets, which on RoCE show nowhere else. */
    private static final List<String> LOSS_COUNTERS =
            List.of("out_of_sequence", "packet_seq_err", "local_ack_timeout_err", "implied_nak_seq_err");

    private static final List<String> DRIVERS = List.of("nvidia", "amdgpu", "mlx5_core", "efa");

    /** The property is for a container that has the host's tree in another place. */
    public static Sysfs ofThisHost() {
        return new Sysfs(Path.of(System.getProperty("collbench.sysfs", "/sys")));
    }

    public List<Port> ports() {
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
                        read(folder(device).resolve("hca_type"))));
            }
        }
        return ports;
    }

    public Map<String, Long> errorCounters(Port port) {
        Path folder = folder(port.device()).resolve("ports", Integer.toString(port.number()));
        Map<String, Long> counters = new TreeMap<>();
        BiConsumer<String, String> add = (group, name) -> {
            // A virtual function answers "N/A (no PMA)".
            String value = read(folder.resolve(group, name));
            if (value.matches("\\d{1,18}")) {
                counters.put(name, Long.parseLong(value));
            }
        };
        ERROR_COUNTERS.keySet().forEach(name -> add.accept("counters", name));
        LOSS_COUNTERS.forEach(name -> add.accept("hw_counters", name));
        return counters;
    }

    public static boolean saturated(String counter, long value) {
        return ERROR_COUNTERS.containsKey(counter) && value == (1L << ERROR_COUNTERS.get(counter)) - 1;
    }

    /** Versions by name, such as {@code nvidia_driver}, and the adapters' {@code rdma_firmware}. */
    public Map<String, String> drivers() {
        Map<String, String> versions = new TreeMap<>();
        for (String driver : DRIVERS) {
            versions.put(driver + "_driver", read(root.resolve("module", driver, "version")));
        }
        Set<String> firmware = new TreeSet<>();
        for (String device : list(root.resolve("class/infiniband"))) {
            firmware.add(read(folder(device).resolve("fw_ver")));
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

    private Path folder(String device) {
        return root.resolve("class/infiniband", device);
    }
}
