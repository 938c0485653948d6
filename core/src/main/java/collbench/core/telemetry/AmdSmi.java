package collbench.core.telemetry;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import collbench.core.result.GpuInventory;
import collbench.core.result.GpuInventory.Pcie;
import collbench.core.result.GpuReading;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An AMD GPU, through ROCm's AMD SMI. Its structures change between releases, so each is read only in the releases whose
 * layout is known. The library's version 24 is ROCm 6.1 to 6.3, 25 is 6.4, and 26 is 7. A field of all ones is not known.
 */
final class AmdSmi implements GpuMonitor {
    private static final int OLDEST_VERSION = 24;
    private static final int NEWEST_VERSION = 27;

    // From amdsmi.h.
    private static final int AMDSMI_INIT_AMD_GPUS = 2;
    private static final int AMDSMI_TEMPERATURE_TYPE_EDGE = 0;
    private static final int AMDSMI_TEMPERATURE_TYPE_HOTSPOT = 1;
    private static final int AMDSMI_TEMP_CURRENT = 0;
    private static final int AMDSMI_CLK_TYPE_GFX = 0;
    private static final int AMDSMI_CLK_TYPE_MEM = 4;
    private static final int AMDSMI_GPU_BLOCK_XGMI_WAFL = 0x80;
    private static final int AMDSMI_XGMI_LINK_UP = 1;
    private static final int AMDSMI_MAX_NUM_XGMI_LINKS = 8;

    /** Where amdsmi_vbios_info_t has its version, in each version of the library. */
    private static final Map<Integer, Integer> VBIOS_VERSION = Map.of(24, 160, 26, 768);

    // The layout of amdsmi_pcie_info_t, which starts with the most lanes.
    private static final int PCIE_MAX_SPEED = 4;
    private static final int PCIE_WIDTH = 96;
    private static final int PCIE_SPEED = 100;
    private static final int PCIE_REPLAY_COUNT = 112;
    private static final List<Integer> GENERATIONS_MT_S = List.of(2500, 5000, 8000, 16_000, 32_000, 64_000);

    // The layout of amdsmi_gpu_metrics_t, which up to version 26 only grew at its end.
    private static final int LAST_VERSION_OF_METRICS = 26;
    private static final int INDEP_THROTTLE_STATUS = 112;
    private static final int XGMI_LINK_WIDTH = 136;
    private static final int XGMI_LINK_SPEED = 138;
    private static final int ACCUMULATION_COUNTER = 424;
    /** After that counter come the times for which prochot, PPT and the heat of socket, regulator and HBM throttled. */
    private static final List<String> RESIDENCIES =
            List.of(GpuReading.HARDWARE, GpuReading.POWER, GpuReading.THERMAL, GpuReading.THERMAL, GpuReading.THERMAL);
    /** The bits of indep_throttle_status, from the kernel's amdgpu_smu.h. */
    private static final Map<String, Long> THROTTLERS =
            Map.of(GpuReading.POWER, 0xff_00ffL, GpuReading.THERMAL, 0x3fffL << 32, GpuReading.HARDWARE, 0x3L << 46);

    private final ManagementLibrary library;
    private final int version;
    private final long device;
    private long @Nullable [] lastResidencies;

    private AmdSmi(ManagementLibrary library, int version, long device) {
        this.library = library;
        this.version = version;
        this.device = device;
        metrics(this::throttling);
    }

    /** The ROCm that the user named comes first. A run-time package has no link without a version. */
    static List<String> files() {
        List<String> names = Stream.concat(
                        Stream.of(""),
                        IntStream.rangeClosed(OLDEST_VERSION, NEWEST_VERSION).mapToObj(version -> "." + version))
                .map(suffix -> "libamd_smi.so" + suffix)
                .toList();
        return Stream.of(System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm") + "/lib/", "")
                .flatMap(folder -> names.stream().map(name -> folder + name))
                .toList();
    }

    static Optional<GpuMonitor> find(ManagementLibrary library, PciAddress address) {
        // ROCm 6 tells not even its version before this.
        if (!library.call("amdsmi_init", AMDSMI_INIT_AMD_GPUS)) {
            return Optional.empty();
        }
        // The first field is the year up to version 25 and the major version since, and both are the file's number.
        int version = library.ask("amdsmi_get_lib_version", answer -> answer.get(JAVA_INT, 0))
                .orElse(0);
        if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
            return Optional.empty();
        }
        return library.ask("amdsmi_get_processor_handle_from_bdf", answer -> count(answer, 0), address.packed())
                .map(device -> new AmdSmi(library, version, device));
    }

    @Override
    public GpuInventory inventory() {
        Integer vbios = VBIOS_VERSION.get(version);
        return new GpuInventory(
                text("amdsmi_get_gpu_driver_info", 0),
                vbios == null ? null : text("amdsmi_get_gpu_vbios_info", vbios),
                "xGMI",
                library.ask("amdsmi_get_gpu_xgmi_link_status", AmdSmi::linksUp, device)
                        .orElse(null),
                metrics(AmdSmi::linkGbS),
                pcie(PCIE_SPEED, PCIE_WIDTH),
                pcie(PCIE_MAX_SPEED, 0));
    }

    @Override
    public GpuReading read() {
        Map<String, Long> errors = new TreeMap<>();
        library.ask(
                        "amdsmi_get_gpu_total_ecc_count",
                        answer -> Map.of(
                                GpuReading.ECC_CORRECTED, answer.get(JAVA_LONG, 0),
                                GpuReading.ECC_UNCORRECTED, answer.get(JAVA_LONG, Long.BYTES)),
                        device)
                .ifPresent(errors::putAll);
        library.ask(
                        "amdsmi_get_gpu_ecc_count",
                        answer -> answer.get(JAVA_LONG, 0) + answer.get(JAVA_LONG, Long.BYTES),
                        device,
                        AMDSMI_GPU_BLOCK_XGMI_WAFL)
                .ifPresent(count -> errors.put(GpuReading.LINK_ERRORS, count));
        library.ask("amdsmi_get_pcie_info", answer -> count(answer, PCIE_REPLAY_COUNT), device)
                .or(() -> library.ask("amdsmi_get_gpu_pci_replay_counter", answer -> count(answer, 0), device))
                .ifPresent(count -> errors.put(GpuReading.PCIE_REPLAYS, count));
        errors.values().removeIf(count -> count < 0);
        return new GpuReading(
                temperature(AMDSMI_TEMPERATURE_TYPE_HOTSPOT)
                        .or(() -> temperature(AMDSMI_TEMPERATURE_TYPE_EDGE))
                        .orElse(null),
                clockMhz(AMDSMI_CLK_TYPE_GFX),
                clockMhz(AMDSMI_CLK_TYPE_MEM),
                metrics(this::throttling),
                errors);
    }

    /** MI200 tells what throttles it now. MI300 tells for how long each cause has, so this is since the last reading. */
    private @Nullable List<String> throttling(MemorySegment metrics) {
        Set<String> reasons = new TreeSet<>();
        // A library from before this counter leaves it zero.
        if (metrics.get(JAVA_LONG, ACCUMULATION_COUNTER) > 0) {
            long[] residencies = metrics.asSlice(ACCUMULATION_COUNTER + Long.BYTES, RESIDENCIES.size() * 8L)
                    .toArray(JAVA_LONG);
            for (int cause = 0; lastResidencies != null && cause < residencies.length; cause++) {
                if (residencies[cause] > lastResidencies[cause]) {
                    reasons.add(RESIDENCIES.get(cause));
                }
            }
            lastResidencies = residencies;
            return List.copyOf(reasons);
        }
        long bits = metrics.get(JAVA_LONG, INDEP_THROTTLE_STATUS);
        THROTTLERS.keySet().stream()
                .filter(reason -> (bits & THROTTLERS.getOrDefault(reason, 0L)) != 0)
                .forEach(reasons::add);
        return bits == -1 ? null : List.copyOf(reasons);
    }

    private <T> @Nullable T metrics(Function<MemorySegment, @Nullable T> reader) {
        return version > LAST_VERSION_OF_METRICS
                ? null
                : library.ask("amdsmi_get_gpu_metrics_info", reader, device).orElse(null);
    }

    private Optional<Integer> temperature(int sensor) {
        return library.ask("amdsmi_get_temp_metric", AmdSmi::reading, device, sensor, AMDSMI_TEMP_CURRENT);
    }

    private @Nullable Integer clockMhz(int clock) {
        return library.ask("amdsmi_get_clock_info", AmdSmi::reading, device, clock)
                .orElse(null);
    }

    private @Nullable Pcie pcie(int speedAt, int widthAt) {
        return library.ask(
                        "amdsmi_get_pcie_info",
                        answer -> Pcie.of(GENERATIONS_MT_S.indexOf(answer.get(JAVA_INT, speedAt)) + 1, (int)
                                answer.get(JAVA_SHORT, widthAt)),
                        device)
                .orElse(null);
    }

    private @Nullable String text(String function, int offset) {
        return library.ask(function, answer -> ManagementLibrary.text(answer, offset), device)
                .orElse(null);
    }

    /** The table has lanes, and each lane's Gbit/s. */
    private static @Nullable Double linkGbS(MemorySegment metrics) {
        short lanes = metrics.get(JAVA_SHORT, XGMI_LINK_WIDTH);
        short laneGbitS = metrics.get(JAVA_SHORT, XGMI_LINK_SPEED);
        return lanes > 0 && laneGbitS > 0 ? lanes * laneGbitS / 8.0 : null;
    }

    /** Null if none is up, which is also how a driver without this status appears. */
    private static @Nullable Integer linksUp(MemorySegment status) {
        int[] links =
                status.asSlice(Integer.BYTES, AMDSMI_MAX_NUM_XGMI_LINKS * 4L).toArray(JAVA_INT);
        long up =
                IntStream.of(links).filter(link -> link == AMDSMI_XGMI_LINK_UP).count();
        return up == 0 ? null : (int) up;
    }

    /** Degrees or MHz, which come from 16-bit fields of the firmware. */
    private static @Nullable Integer reading(MemorySegment answer) {
        int value = answer.get(JAVA_INT, 0);
        return value > 0 && value < 0xffff ? value : null;
    }

    private static @Nullable Long count(MemorySegment answer, int offset) {
        long value = answer.get(JAVA_LONG, offset);
        return value == -1 ? null : value;
    }
}
