package collbench.bench.report;

import collbench.bench.analysis.Cliffs;
import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.LibraryChoices;
import collbench.bench.analysis.PointKey;
import collbench.bench.analysis.Ratio;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.Side;
import collbench.bench.analysis.SpeedChange;
import collbench.bench.report.Block.Band;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.report.Block.Mark;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set's bus bandwidth, time and ratios against size. */
record CurveCharts(ReportInput input, CurveSet set, List<Long> sizes) {
    static List<Chart> of(ReportInput input, CurveSet set) {
        CurveCharts all = new CurveCharts(input, set, set.sizes());
        CurveCharts shared = new CurveCharts(
                input,
                set,
                all.sizes.stream()
                        .filter(bytes ->
                                set.curves().stream().skip(1).anyMatch(curve -> set.speedRatio(curve, bytes) > 0))
                        .toList());
        return Stream.of(
                        all.chart("Bus bandwidth", "GB/s", all::bandwidths),
                        all.chart("Latency", "µs", all::times),
                        shared.chart("Speed against " + set.reference().name(), "×", shared::againstReference),
                        all.chart("Speed against the usual level", "×", all::againstUsual))
                .flatMap(Optional::stream)
                .toList();
    }

    static boolean isAbout(Judgement run, Curve curve) {
        // A set-up that was judged may have more parts: the labels of --match.
        return curve.launches().stream()
                .anyMatch(launch -> run.night().file().equals(launch.file())
                        && run.night()
                                .setup()
                                .parts()
                                .entrySet()
                                .containsAll(launch.setup().parts().entrySet()));
    }

    static DoubleStream figures(Curve curve, List<Long> sizes, Function<Point, @Nullable Double> figure) {
        return sizes.stream().mapToDouble(bytes -> curve.at(bytes).map(figure).orElse(Double.NaN));
    }

    private Optional<Chart> chart(String title, String unit, Function<Curve, Line> lineOf) {
        List<Line> lines =
                set.curves().stream().map(lineOf).filter(Line::isDrawn).toList();
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        List<String> warnings = new ArrayList<>(Conclusion.unfairness(List.of(set)));
        set.curves()
                .forEach(curve -> curve.launches().stream()
                        .flatMap(launch -> launch.failures().stream())
                        .findFirst()
                        .map(failure -> curve.source().name() + ": " + failure)
                        .filter(warning -> !warnings.contains(warning))
                        .ifPresent(warnings::add));
        return Optional.of(new LineChart(title, set.title(), warnings, unit, Axis.sizes(sizes), lines, marks()));
    }

    private List<Mark> marks() {
        List<SpeedChange> regressions = input.verdicts().stream()
                .flatMap(run -> run.findings().stream()
                        .filter(finding -> finding.isRegression()
                                && set.curves().stream()
                                        .anyMatch(curve -> finding.concerns(curve.series()) && isAbout(run, curve))))
                .toList();
        Stream<Mark> slower = IntStream.range(0, sizes.size())
                .filter(x -> regressions.stream()
                        .anyMatch(finding -> finding.fromBytes() <= sizes.get(x) && sizes.get(x) <= finding.toBytes()))
                .mapToObj(x -> new Mark(x, "regression"));
        Stream<Mark> others = set.curves().stream()
                .flatMap(curve -> Stream.concat(
                        Cliffs.of(curve.launches().getLast()).getOrDefault(curve.series(), List.of()).stream()
                                .flatMap(cliff -> markFrom(cliff.toBytes(), "cliff below this size")),
                        LibraryChoices.stretches(curve.points()).stream()
                                .skip(1)
                                .flatMap(stretch -> markFrom(stretch.getFirst().bytes(), "library's choice changes"))));
        return Stream.concat(slower, others).distinct().toList();
    }

    /** At the first size that is no smaller. */
    private Stream<Mark> markFrom(long bytes, String kind) {
        return IntStream.range(0, sizes.size())
                .filter(x -> sizes.get(x) >= bytes)
                .limit(1)
                .mapToObj(x -> new Mark(x, kind));
    }

    private Line line(Curve curve, DoubleStream values) {
        // A side keeps its look in every card, also in one that other sides are missing from.
        List<Side> sides = input.comparison().sides();
        int style = sides.size() > 1 && sides.size() <= Grouping.MOST_SIDES
                ? sides.indexOf(curve.source())
                : set.curves().indexOf(curve);
        return new Line(curve.name(), style, values);
    }

    private Line bandwidths(Curve curve) {
        double[] means = figures(curve, sizes, curve::unroundedBusbwGbS).toArray();
        return withSpread(curve, means, (timeUs, meanUs) -> meanUs / timeUs);
    }

    private Line times(Curve curve) {
        return withSpread(curve, figures(curve, sizes, Point::timeUs).toArray(), (timeUs, meanUs) -> timeUs / meanUs);
    }

    /** {@code share} gives a launch's figure over the mean one, from its time and the mean time. */
    private Line withSpread(Curve curve, double[] means, ToDoubleBiFunction<Double, Double> share) {
        Line line = line(curve, DoubleStream.of(means));
        if (curve.launches().size() < 2) {
            return line;
        }
        List<DoubleSummaryStatistics> spreads = IntStream.range(0, sizes.size())
                .mapToObj(x -> {
                    double meanUs = curve.timeUsAt(sizes.get(x));
                    return curve.eachAt(sizes.get(x)).stream()
                            .mapToDouble(point -> means[x] * share.applyAsDouble(RunGroup.timeUs(point), meanUs))
                            .summaryStatistics();
                })
                .toList();
        return line.with(new Band(
                "slowest to fastest launch",
                spreads.stream().mapToDouble(DoubleSummaryStatistics::getMin),
                spreads.stream().mapToDouble(DoubleSummaryStatistics::getMax)));
    }

    private Line againstReference(Curve curve) {
        if (curve.equals(set.reference())) {
            return line(curve, DoubleStream.empty());
        }
        Line line = line(curve, sizes.stream().mapToDouble(bytes -> set.speedRatio(curve, bytes)));
        List<Optional<Ratio>> ratios = sizes.stream()
                .map(bytes -> input.comparison().speedRatio(set, curve, bytes))
                .toList();
        return ratios.stream().allMatch(Optional::isEmpty)
                ? line
                : line.with(new Band(
                        "interval that launch noise leaves",
                        ratios.stream()
                                .mapToDouble(ratio -> ratio.map(Ratio::low).orElse(Double.NaN)),
                        ratios.stream()
                                .mapToDouble(ratio -> ratio.map(Ratio::high).orElse(Double.NaN))));
    }

    private Line againstUsual(Curve curve) {
        Map<PointKey, Double> ratios = new HashMap<>();
        for (Judgement run : input.verdicts()) {
            if (run.earlierNights() > 0 && isAbout(run, curve)) {
                for (int i = 0; i < run.timeRatios().length; i++) {
                    ratios.put(run.night().keys().get(i), 1 / run.timeRatios()[i]);
                }
            }
        }
        return line(curve, figures(curve, sizes, point -> ratios.get(new PointKey(curve.series(), point.bytes()))));
    }
}
