package collbench.bench.analysis;

import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One series of launches that differ in nothing but their number of nodes. */
public record Scaling(Series series, String setup, SortedMap<Integer, Curve> byNodes) {
    /** Those with at least two node counts. */
    public static List<Scaling> in(List<RunGroup> launches) {
        Map<Setup, SortedMap<Integer, List<RunGroup>>> families = new LinkedHashMap<>();
        for (RunGroup launch : launches) {
            if (!launch.ranksByHost().isEmpty()) {
                Map<String, String> parts = new LinkedHashMap<>(launch.setup().parts());
                parts.keySet().removeAll(Set.of(Setup.NODES, Setup.RANKS));
                families.computeIfAbsent(new Setup(parts), _ -> new TreeMap<>())
                        .computeIfAbsent(launch.ranksByHost().size(), _ -> new ArrayList<>())
                        .add(launch);
            }
        }
        families.values().removeIf(byNodes -> byNodes.size() < 2);
        List<Scaling> all = new ArrayList<>();
        families.forEach((setup, byNodes) -> {
            Map<Series, SortedMap<Integer, Curve>> bySeries = new LinkedHashMap<>();
            byNodes.forEach((nodes, some) -> new Side("", some)
                    .curves()
                    .forEach(curve -> bySeries.computeIfAbsent(curve.series(), _ -> new TreeMap<>())
                            .put(nodes, curve)));
            bySeries.forEach((series, curves) -> all.add(new Scaling(series, setup.toString(), curves)));
        });
        all.removeIf(scaling -> scaling.byNodes.size() < 2 || scaling.sizes().isEmpty());
        return all;
    }

    /** Those that every node count has, rising. */
    public List<Long> sizes() {
        return byNodes.firstEntry().getValue().points().stream()
                .map(Point::bytes)
                .filter(bytes -> byNodes.values().stream()
                        .allMatch(curve -> curve.at(bytes).isPresent()))
                .toList();
    }
}
