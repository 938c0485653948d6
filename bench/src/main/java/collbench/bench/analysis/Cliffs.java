package collbench.bench.analysis;

import collbench.core.result.Cliff;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sorts a launch's cliffs by curve. */
public final class Cliffs {
    private Cliffs() {}

    /** Only the curves that have any. */
    public static Map<Series, List<Cliff>> of(RunGroup launch) {
        List<Cliff> all = launch.runs().stream()
                .flatMap(run -> Stream.ofNullable(run.cliffs()).flatMap(List::stream))
                .toList();
        if (all.isEmpty()) {
            return Map.of();
        }
        Map<Series, List<Cliff>> bySeries = new LinkedHashMap<>();
        launch.curves()
                .forEach((series, curve) -> bySeries.put(
                        series,
                        all.stream()
                                .filter(cliff -> cliff.isIn(curve.getFirst()))
                                .toList()));
        bySeries.values().removeIf(List::isEmpty);
        return bySeries;
    }
}
