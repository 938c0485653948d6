package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.report.Block.Group;
import collbench.bench.report.Block.Table;
import collbench.core.Sizes;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables that {@code compare} prints and the report shows. */
final class Tables {
    private Tables() {}

    static Table facts(String heading, Map<String, List<String>> facts, Comparison comparison) {
        return new Table(
                row(heading, comparison.names()),
                facts.entrySet().stream()
                        .map(fact -> row(fact.getKey(), fact.getValue()))
                        .toList());
    }

    static Table summary(CurveSet set) {
        return new Table(
                List.of("", "small-message latency", "peak bus bandwidth", "half of the peak from"),
                set.curves().stream()
                        .map(curve ->
                                List.of(curve.name(), curve.latency(), curve.peakBandwidth(), curve.halfPeakSize()))
                        .toList());
    }

    static Table bySize(CurveSet set) {
        List<Group> groups = new ArrayList<>(List.of(new Group("", 1)));
        List<String> headings = new ArrayList<>(List.of("size"));
        for (Curve curve : set.curves()) {
            List<String> own = curve.equals(set.reference())
                    ? List.of("time (us)", "busbw (GB/s)")
                    : List.of("time (us)", "busbw (GB/s)", "speed ratio");
            groups.add(new Group(curve.name(), own.size()));
            headings.addAll(own);
        }
        return new Table(
                groups,
                headings,
                set.sizes().stream().map(bytes -> figures(set, bytes)).toList(),
                true);
    }

    private static List<String> figures(CurveSet set, long bytes) {
        List<String> cells = new ArrayList<>(List.of(Sizes.format(bytes)));
        for (Curve curve : set.curves()) {
            Optional<Point> point = curve.at(bytes);
            cells.add(twoDecimals(point.map(Point::timeUs).orElse(Double.NaN)));
            cells.add(twoDecimals(point.map(Point::busbwGbS).orElse(Double.NaN)));
            if (!curve.equals(set.reference())) {
                cells.add(twoDecimals(set.speedRatio(curve, bytes)));
            }
        }
        return cells;
    }

    private static String twoDecimals(double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%.2f", value) : "-";
    }

    private static List<String> row(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
}
