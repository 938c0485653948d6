package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Side;
import collbench.bench.report.Block.Group;
import collbench.bench.report.Block.Table;
import collbench.bench.results.ResultFiles;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that {@code compare} prints and the report shows. */
final class Tables {
    private Tables() {}

    static Table facts(String heading, Map<String, List<String>> facts, Comparison comparison) {
        return new Table(
                row(heading, comparison.sides().stream().map(Side::name).toList()),
                facts.entrySet().stream()
                        .map(fact -> row(fact.getKey(), fact.getValue()))
                        .toList());
    }

    /** For more sides than fit beside each other: a row for each. */
    static Table factsBySide(Map<String, List<String>> facts, Comparison comparison) {
        return new Table(
                row("", List.copyOf(facts.keySet())),
                IntStream.range(0, comparison.sides().size())
                        .mapToObj(side -> row(
                                comparison.sides().get(side).name(),
                                facts.values().stream()
                                        .map(values -> values.get(side))
                                        .toList()))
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

    /** In place of the tables by size, since a pass has none. */
    static Table passes(Comparison comparison, CurveSet set) {
        boolean compared = set.curves().size() > 1 && !comparison.workloadsDiffer();
        List<List<String>> rows = new ArrayList<>();
        for (Curve curve : set.curves()) {
            long bytes = curve.points().getFirst().bytes();
            List<String> cells = new ArrayList<>(List.of(curve.name(), PassText.time(curve)));
            if (compared) {
                cells.add(speed(set.speedRatio(curve, bytes)));
                cells.add(interval(comparison, set, curve, bytes));
            }
            rows.add(cells);
        }
        return new Table(compared ? List.of("", "time", "speed ratio", "interval") : List.of("", "time"), rows);
    }

    /** Numbered, as {@link #ratios} refers to them. */
    static List<String> groups(Comparison comparison) {
        List<String> lines = new ArrayList<>();
        for (Side side : comparison.sides()) {
            List<String> files =
                    side.party().files().stream().map(ResultFiles::nameOf).toList();
            lines.add("#" + (lines.size() + 1) + " " + GapText.withHosts(side.party())
                    + (lines.isEmpty() && comparison.sides().size() > 1 ? ", the reference: " : ": ")
                    + Words.count(side.repeats(), "run") + " in " + Words.some(files, 2, ", "));
        }
        return lines;
    }

    static Table bySize(Comparison comparison, CurveSet set) {
        List<Group> groups = new ArrayList<>(List.of(new Group("", 1)));
        List<String> headings = new ArrayList<>(List.of("size"));
        for (Curve curve : set.curves()) {
            List<String> own = new ArrayList<>(List.of("time (us)", "busbw (GB/s)"));
            if (!curve.equals(set.reference())) {
                own.add("speed ratio");
            }
            if (!curve.source().equals(set.reference().source())) {
                own.add("interval");
            }
            groups.add(new Group(curve.name(), own.size()));
            headings.addAll(own);
        }
        return new Table(
                groups,
                headings,
                set.sizes().stream()
                        .map(bytes -> figures(comparison, set, bytes))
                        .toList(),
                true);
    }

    /** Each narrow enough for a sheet of paper, and each with the reference. */
    static List<Table> bySizeInParts(Comparison comparison, CurveSet set) {
        if (set.curves().size() == 1) {
            return List.of(bySize(comparison, set));
        }
        return set.curves().stream()
                .skip(1)
                .gather(Gatherers.windowFixed(comparison.sides().size() > 1 ? 2 : 3))
                .map(some ->
                        Stream.concat(Stream.of(set.reference()), some.stream()).toList())
                .map(curves -> bySize(comparison, new CurveSet(curves)))
                .toList();
    }

    /** For more curves than a line has room for: the reference's figures, and the others' speed ratios. */
    static Table ratios(Comparison comparison, CurveSet set) {
        List<Curve> others = set.curves().subList(1, set.curves().size());
        List<String> headings = new ArrayList<>(List.of("size", "time (us)", "busbw (GB/s)"));
        others.forEach(curve -> headings.add(shortName(comparison, curve)));
        List<List<String>> rows = new ArrayList<>();
        for (long bytes : set.sizes()) {
            if (set.reference().at(bytes).isPresent()) {
                List<String> cells = row(Sizes.format(bytes), ownFigures(set.reference(), bytes));
                rows.add(Stream.concat(
                                cells.stream(), others.stream().map(curve -> speed(set.speedRatio(curve, bytes))))
                        .toList());
            }
        }
        return new Table(
                List.of(
                        new Group("", 1),
                        new Group(shortName(comparison, set.reference()), 2),
                        new Group("speed ratio", others.size())),
                headings,
                rows,
                true);
    }

    private static String shortName(Comparison comparison, Curve curve) {
        return comparison.sides().size() == 1
                ? curve.name()
                : "%6s".formatted("#" + (comparison.sides().indexOf(curve.source()) + 1));
    }

    private static List<String> figures(Comparison comparison, CurveSet set, long bytes) {
        List<String> cells = new ArrayList<>(List.of(Sizes.format(bytes)));
        for (Curve curve : set.curves()) {
            cells.addAll(ownFigures(curve, bytes));
            if (!curve.equals(set.reference())) {
                cells.add(speed(set.speedRatio(curve, bytes)));
            }
            if (!curve.source().equals(set.reference().source())) {
                cells.add(interval(comparison, set, curve, bytes));
            }
        }
        return cells;
    }

    private static String interval(Comparison comparison, CurveSet set, Curve curve, long bytes) {
        return comparison
                .speedRatio(set, curve, bytes)
                .map(ratio -> speed(ratio.low()) + " to " + speed(ratio.high()))
                .orElse("-");
    }

    private static List<String> ownFigures(Curve curve, long bytes) {
        Optional<Point> point = curve.at(bytes);
        return List.of(
                twoDecimals(point.map(Point::timeUs).orElse(Double.NaN)),
                twoDecimals(point.map(Point::busbwGbS).orElse(Double.NaN)));
    }

    /** Two decimals would make 0.00 of a large gap. */
    private static String speed(double ratio) {
        return ratio < 0.1 ? String.format(Locale.ROOT, "%.2g", ratio) : twoDecimals(ratio);
    }

    private static String twoDecimals(double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%.2f", value) : "-";
    }

    private static List<String> row(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
}
