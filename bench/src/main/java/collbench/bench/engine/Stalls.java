package collbench.bench.engine;

import collbench.core.Sizes;
import collbench.core.result.Batches;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The sizes at which some batches took far longer than most, which a median hides. */
final class Stalls {
    private record Subject(String collective, String algorithm) {}

    private final Map<Subject, Set<Long>> sizesOf = new LinkedHashMap<>();

    void add(List<Point> points) {
        for (Point point : points) {
            if (point.bytes() > 0
                    && point.batches() != null
                    && point.timeUs() != null
                    && point.batches().meanUs() > Batches.STALL_RATIO * point.timeUs()) {
                sizesOf.computeIfAbsent(new Subject(point.collective(), point.algorithm()), _ -> new TreeSet<>())
                        .add(point.bytes());
            }
        }
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        sizesOf.forEach((subject, sizes) -> warnings.add(subject.collective + " stalls now and then: at "
                + sizes.stream().map(Sizes::format).collect(Collectors.joining(", "))
                + ", with algorithm " + subject.algorithm + ", the mean batch took over " + Batches.STALL_RATIO
                + " times the median"));
        return warnings;
    }

    void clear() {
        sizesOf.clear();
    }
}
