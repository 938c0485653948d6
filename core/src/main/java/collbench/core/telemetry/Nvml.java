package collbench.core.telemetry;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.result.GpuInventory;
import collbench.core.result.GpuInventory.Pcie;
import collbench.core.result.GpuReading;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** An NVIDIA GPU, through the library that comes with the driver. */
final class Nvml implements GpuMonitor {
    static final List<String> FILES = List.of("libnvidia-ml.so.1");

    // From nvml.h.
    private static final int NVML_TEMPERATURE_GPU = 0;
    private static final int NVML_CLOCK_SM = 1;
    private static final int NVML_CLOCK_MEM = 2;
    private static final int NVML_MEMORY_ERROR_TYPE_CORRECTED = 0;
    private static final int NVML_MEMORY_ERROR_TYPE_UNCORRECTED = 1;
    private static final int NVML_VOLATILE_ECC = 0;
    private static final int NVML_FEATURE_ENABLED = 1;
    private static final int NVML_NVLINK_MAX_LINKS = 36;
    private static final int NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE = 80;
    private static final int NVML_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL = 45;
    private static final int NVML_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL = 52;
    private static final int NVML_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL = 59;
    private static final int NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON = 90;
    private static final int NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY = 161;
    private static final int NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY = 162;
    private static final int NVML_FI_DEV_NVLINK_ERROR_DL_CRC = 163;
    private static final int NVML_FI_DEV_NVLINK_GET_SPEED = 164;
    private static final int NVML_FI_DEV_NVLINK_COUNT_RCV_ERRORS = 208;
    private static final int NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS = 215;
    private static final int NVML_VALUE_TYPE_UNSIGNED_INT = 1;
    private static final int NVML_VALUE_TYPE_SIGNED_LONG_LONG = 4;

    /** The bits of nvmlClocksEventReason. Idleness and clocks that the site set are no throttling. */
    private static final Map<String, Long> THROTTLING = new TreeMap<>(
            Map.of(GpuReading.POWER, 0x4L, GpuReading.THERMAL, 0x20L | 0x40L, GpuReading.HARDWARE, 0x8L | 0x80L));

    // The layout of nvmlFieldValue_t, which starts with the field's id.
    private static final int FIELD_BYTES = 40;
    private static final int FIELD_SCOPE = 4;
    private static final int FIELD_TYPE = 24;
    private static final int FIELD_RETURN = 28;
    private static final int FIELD_VALUE = 32;

    private final ManagementLibrary library;
    private final long device;
    /** Those that were up at the start, so that a link's errors still count after it has gone down. */
    private final int[] links;

    private Nvml(ManagementLibrary library, long device) {
        this.library = library;
        this.device = device;
        this.links = linksUp();
    }

    static Optional<GpuMonitor> find(ManagementLibrary library, PciAddress address) {
        if (!library.call("nvmlInit_v2")) {
            return Optional.empty();
        }
        try (Arena arena = Arena.ofConfined()) {
            long busId = arena.allocateFrom(address.text()).address();
            return library.ask("nvmlDeviceGetHandleByPciBusId_v2", Nvml::wide, busId)
                    .map(device -> new Nvml(library, device));
        }
    }

    @Override
    public GpuInventory inventory() {
        int[] up = linksUp();
        boolean tellsLinks = up.length > 0 || linkState(0).isPresent();
        Optional<Long> speedMbS = Arrays.stream(fields(NVML_FI_DEV_NVLINK_GET_SPEED, up))
                .boxed()
                .min(Long::compare)
                .or(() -> up.length == 0 ? Optional.empty() : sum(NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON, 0));
        return new GpuInventory(
                text("nvmlSystemGetDriverVersion"),
                text("nvmlDeviceGetVbiosVersion", device),
                "NVLink",
                tellsLinks ? up.length : null,
                speedMbS.filter(speed -> speed > 0).map(speed -> speed / 1e3).orElse(null),
                Pcie.of(
                        number("nvmlDeviceGetCurrPcieLinkGeneration", device),
                        number("nvmlDeviceGetCurrPcieLinkWidth", device)),
                Pcie.of(
                        number("nvmlDeviceGetMaxPcieLinkGeneration", device),
                        number("nvmlDeviceGetMaxPcieLinkWidth", device)));
    }

    @Override
    public GpuReading read() {
        return new GpuReading(
                number("nvmlDeviceGetTemperature", device, NVML_TEMPERATURE_GPU),
                number("nvmlDeviceGetClockInfo", device, NVML_CLOCK_SM),
                number("nvmlDeviceGetClockInfo", device, NVML_CLOCK_MEM),
                library.ask("nvmlDeviceGetCurrentClocksEventReasons", Nvml::wide, device)
                        .or(() -> library.ask("nvmlDeviceGetCurrentClocksThrottleReasons", Nvml::wide, device))
                        .map(bits -> THROTTLING.keySet().stream()
                                .filter(reason -> (bits & THROTTLING.getOrDefault(reason, 0L)) != 0)
                                .toList())
                        .orElse(null),
                errors());
    }

    private Map<String, Long> errors() {
        Map<String, Long> errors = new TreeMap<>();
        ecc(NVML_MEMORY_ERROR_TYPE_CORRECTED).ifPresent(count -> errors.put(GpuReading.ECC_CORRECTED, count));
        ecc(NVML_MEMORY_ERROR_TYPE_UNCORRECTED).ifPresent(count -> errors.put(GpuReading.ECC_UNCORRECTED, count));
        // The answer has 32 bits, and the rest of its room is zero.
        library.ask("nvmlDeviceGetPcieReplayCounter", Nvml::wide, device)
                .ifPresent(count -> errors.put(GpuReading.PCIE_REPLAYS, count));
        if (links.length > 0) {
            // Hopper's fields, then Blackwell's, then the totals of older GPUs.
            sum(NVML_FI_DEV_NVLINK_ERROR_DL_CRC, links)
                    .or(() -> sum(NVML_FI_DEV_NVLINK_COUNT_RCV_ERRORS, links))
                    .or(() -> sum(NVML_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL, 0))
                    .ifPresent(count -> errors.put(GpuReading.LINK_ERRORS, count));
            sum(NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY, links)
                    .or(() -> sum(NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS, links))
                    .or(() -> sum(NVML_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL, 0))
                    .ifPresent(count -> errors.put(GpuReading.LINK_RECOVERIES, count));
            sum(NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY, links)
                    .or(() -> sum(NVML_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL, 0))
                    .ifPresent(count -> errors.put(GpuReading.LINK_REPLAYS, count));
        }
        return errors;
    }

    private Optional<Long> ecc(int type) {
        return library.ask("nvmlDeviceGetTotalEccErrors", Nvml::wide, device, type, NVML_VOLATILE_ECC);
    }

    private int[] linksUp() {
        return IntStream.range(0, NVML_NVLINK_MAX_LINKS)
                .filter(link -> linkState(link).orElse(0) == NVML_FEATURE_ENABLED)
                .toArray();
    }

    private Optional<Integer> linkState(int link) {
        return Optional.ofNullable(number("nvmlDeviceGetNvLinkState", device, link));
    }

    /** Empty unless every scope answers: a sum that lacks a link once would seem to rise the next time. */
    private Optional<Long> sum(int field, int... scopes) {
        long[] values = fields(field, scopes);
        return values.length == scopes.length
                ? Optional.of(LongStream.of(values).sum())
                : Optional.empty();
    }

    /** The field's value in each scope that has one. */
    private long[] fields(int field, int[] scopes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate((long) FIELD_BYTES * scopes.length, Long.BYTES);
            List<MemorySegment> each = IntStream.range(0, scopes.length)
                    .mapToObj(index -> values.asSlice((long) index * FIELD_BYTES, FIELD_BYTES))
                    .toList();
            for (int index = 0; index < scopes.length; index++) {
                each.get(index).set(JAVA_INT, 0, field);
                each.get(index).set(JAVA_INT, FIELD_SCOPE, scopes[index]);
            }
            if (scopes.length == 0
                    || !library.call("nvmlDeviceGetFieldValues", device, scopes.length, values.address())) {
                return new long[0];
            }
            return each.stream()
                    .filter(value -> value.get(JAVA_INT, FIELD_RETURN) == 0)
                    .flatMapToLong(Nvml::integer)
                    .toArray();
        }
    }

    private static LongStream integer(MemorySegment field) {
        int type = field.get(JAVA_INT, FIELD_TYPE);
        if (type == NVML_VALUE_TYPE_UNSIGNED_INT) {
            return LongStream.of(Integer.toUnsignedLong(field.get(JAVA_INT, FIELD_VALUE)));
        }
        boolean wide = type > NVML_VALUE_TYPE_UNSIGNED_INT && type <= NVML_VALUE_TYPE_SIGNED_LONG_LONG;
        return wide ? LongStream.of(field.get(JAVA_LONG, FIELD_VALUE)) : LongStream.empty();
    }

    private @Nullable Integer number(String function, long... arguments) {
        return library.ask(function, answer -> answer.get(JAVA_INT, 0), arguments)
                .orElse(null);
    }

    /** For a function whose last two arguments are a buffer and its length. */
    private @Nullable String text(String function, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE + 1);
            long[] all = LongStream.concat(
                            LongStream.of(arguments),
                            LongStream.of(buffer.address(), NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE))
                    .toArray();
            return library.call(function, all) ? ManagementLibrary.text(buffer, 0) : null;
        }
    }

    private static Long wide(MemorySegment answer) {
        return answer.get(JAVA_LONG, 0);
    }
}
