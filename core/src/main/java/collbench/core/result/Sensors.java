package collbench.core.result;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The worst that some GPUs and ports showed over some time. What was not read is null.
 *
 * @param throttling the reasons of {@link GpuReading}
 * @param errors how far each counter rose; one that stood still is left out
 */
public record Sensors(
        @Nullable Integer maxTemperatureC,
        @Nullable Integer minClockMhz,
        @Nullable Integer minMemoryClockMhz,
        List<String> throttling,
        Map<String, Long> errors) {
    public static final Sensors NONE = ofErrors(Map.of());

    public static Sensors ofErrors(Map<String, Long> errors) {
        return new Sensors(null, null, null, List.of(), errors);
    }

    public Sensors and(Sensors other) {
        Map<String, Long> sums = new TreeMap<>(errors);
        other.errors.forEach((name, count) -> sums.merge(name, count, Long::sum));
        return new Sensors(
                first(maxTemperatureC, other.maxTemperatureC, Comparator.reverseOrder()),
                first(minClockMhz, other.minClockMhz, Comparator.naturalOrder()),
                first(minMemoryClockMhz, other.minMemoryClockMhz, Comparator.naturalOrder()),
                Stream.concat(throttling.stream(), other.throttling.stream())
                        .distinct()
                        .sorted()
                        .toList(),
                sums);
    }

    private static @Nullable Integer first(@Nullable Integer one, @Nullable Integer other, Comparator<Integer> order) {
        return Stream.of(one, other).filter(Objects::nonNull).min(order).orElse(null);
    }
}
