package collbench.core.result;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A GPU's state at one moment, as its driver reports it. What is not known is null.
 *
 * @param throttling why its clocks are held down: {@link #POWER}, {@link #THERMAL} or {@link #HARDWARE}
 * @param errors counts since the driver was loaded; a counter that is not known is absent
 */
public record GpuReading(
        @Nullable Integer temperatureC,
        @Nullable Integer clockMhz,
        @Nullable Integer memoryClockMhz,
        @Nullable List<String> throttling,
        Map<String, Long> errors) {
    public static final String POWER = "power";
    public static final String THERMAL = "thermal";
    /** A signal from outside the GPU, such as the power supply's brake. */
    public static final String HARDWARE = "hardware";

    public static final String ECC_CORRECTED = "ecc_corrected";
    public static final String ECC_UNCORRECTED = "ecc_uncorrected";
    /** These three are of NVLink or xGMI. */
    public static final String LINK_ERRORS = "link_errors";

    public static final String LINK_REPLAYS = "link_replays";
    public static final String LINK_RECOVERIES = "link_recoveries";
    public static final String PCIE_REPLAYS = "pcie_replays";

    /** The hardware mends what such a counter counts, and sound GPUs have a few. */
    public static boolean isCorrected(String counter) {
        return counter.equals(ECC_CORRECTED) || counter.equals(PCIE_REPLAYS);
    }

    /** The counters that rose, and by how much. */
    public Map<String, Long> errorsSince(GpuReading before) {
        Map<String, Long> risen = new TreeMap<>();
        errors.forEach((name, count) -> risen.put(name, count - before.errors.getOrDefault(name, count)));
        risen.values().removeIf(rise -> rise <= 0);
        return risen;
    }
}
