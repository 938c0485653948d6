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
    private final Map<String, Set<Long>> sizesOfCollective = new LinkedHashMap<>();

    void add(List<Point> points) {
        for (Point point : points) {
            if (point.bytes() > 0
                    && point.batches() != null
                    && point.timeUs() != null
                    && point.batches().meanUs() > Batches.STALL_RATIO * point.timeUs()) {
                sizesOfCollective
                        .computeIfAbsent(point.collective(), _ -> new TreeSet<>())
                        .add(point.bytes());
            }
        }
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        sizesOfCollective.forEach((collective, sizes) -> warnings.add(collective + " stalls now and then: at "
                + sizes.stream().map(Sizes::format).collect(Collectors.joining(", "))
                + " the mean batch took over " + Batches.STALL_RATIO + " times the median"));
        return warnings;
    }

    void clear() {
        sizesOfCollective.clear();
    }
}
