package collbench.bench.analysis;

import collbench.bench.results.CFormat;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a launch that was saved twice, also in two formats. A table rounds the times, and CSV may lack the hosts. */
public final class Copies {
    private static final int TIME_COLUMN_WIDTH = 7;

    private record Figure(Series series, long bytes, String time, boolean wrong) {
        Figure(Point point) {
            this(
                    Series.of(point),
                    point.bytes(),
                    CFormat.fitting(RunGroup.timeUs(point), TIME_COLUMN_WIDTH),
                    point.wrong() != null && point.wrong() > 0);
        }
    }

    private record Original(
            RunGroup launch, Set<String> hosts, @Nullable String start) {
        Original(RunGroup launch) {
            this(launch, launch.ranksByHost().keySet(), launch.runs().getFirst().startTime());
        }

        boolean mayBe(Original other) {
            return (start == null || other.start == null || start.equals(other.start))
                    && (hosts.isEmpty() || other.hosts.isEmpty() || hosts.equals(other.hosts));
        }
    }

    private Copies() {}

    /** The original of each copy. It is the one that says most of its launch, or else the first. */
    public static Map<RunGroup, RunGroup> among(List<RunGroup> launches) {
        Map<Set<Figure>, List<Original>> originals = new HashMap<>();
        Map<RunGroup, RunGroup> copies = new LinkedHashMap<>();
        List<RunGroup> fullestFirst = launches.stream()
                .filter(launch -> !launch.points().isEmpty())
                .sorted(Comparator.comparingInt(
                        launch -> -launch.circumstances().size()))
                .toList();
        for (RunGroup launch : fullestFirst) {
            Original candidate = new Original(launch);
            List<Original> alike = originals.computeIfAbsent(
                    launch.points().stream().map(Figure::new).collect(Collectors.toSet()), _ -> new ArrayList<>());
            alike.stream()
                    .filter(candidate::mayBe)
                    .findFirst()
                    .ifPresentOrElse(original -> copies.put(launch, original.launch), () -> alike.add(candidate));
        }
        return copies;
    }
}
