package collbench.bench.report;

import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.PointKey;
import collbench.bench.analysis.Side;
import collbench.bench.analysis.SpeedChange;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.report.Block.Mark;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** For each series: bus bandwidth, time and ratios against size. */
final class CurveSection implements Section {
    private static final int OPEN_CARDS = 4;
    private static final String ABOUT_BUS_BANDWIDTH =
            "Bus bandwidth is the rate that each link would need if the ranks only sent to one another. Tree algorithms"
                    + " and reduction in the switch (NVLS, SHARP) move less data over the slowest links, so it can exceed"
                    + " the wire rate. It is not a share of that rate.";

    @Override
    public List<Card> cards(ReportInput input) {
        List<CurveSet> sets = input.comparison().sets().stream()
                .map(CurveSet::shown)
                .sorted(Comparator.comparing((CurveSet set) -> !hasFinding(input, set))
                        .thenComparing(set -> set.curves().size() == 1)
                        .thenComparing(set -> set.reference().series().inPlace()))
                .toList();
        List<Card> cards = new ArrayList<>();
        for (CurveSet set : sets) {
            boolean likeTheFirst = set.reference().series().inPlace()
                            == sets.getFirst().reference().series().inPlace()
                    && (set.curves().size() > 1) == (sets.getFirst().curves().size() > 1);
            boolean alone =
                    set.curves().size() == 1 && input.comparison().sides().size() > 1;
            cards.add(new Card(
                    set.title() + (alone ? ", only " + set.reference().name() : ""),
                    likeTheFirst && cards.size() < OPEN_CARDS,
                    blocks(input, set, cards.isEmpty())));
        }
        return cards;
    }

    private static boolean hasFinding(ReportInput input, CurveSet set) {
        return input.verdicts().stream()
                .flatMap(run -> run.findings().stream())
                .anyMatch(finding -> finding.concerns(set.reference().series()));
    }

    private static List<Block> blocks(ReportInput input, CurveSet set, boolean first) {
        Plots plots = new Plots(input, set);
        List<Chart> charts = new ArrayList<>();
        plots.add(
                "Bus bandwidth",
                "GB/s",
                curve -> plots.line(curve, plots.figures(curve, curve::unroundedBusbwGbS)),
                charts);
        plots.add("Latency", "µs", plots::timesWithTails, charts);
        if (set.curves().size() > 1) {
            Plots shared = new Plots(
                    input,
                    set,
                    set.sizes().stream()
                            .filter(bytes ->
                                    set.curves().stream().skip(1).anyMatch(curve -> set.speedRatio(curve, bytes) > 0))
                            .toList());
            shared.add("Speed against " + set.reference().name(), "×", shared::againstReference, charts);
        }
        plots.add("Speed against the usual level", "×", plots::againstUsual, charts);

        List<Block> blocks = new ArrayList<>();
        GapText.worstOfEach(input.comparison().gaps().stream().filter(set::has).toList())
                .forEach(gap -> blocks.add(new Block.Warning(GapText.sentence(gap))));
        blocks.add(new Block.Charts(charts));
        blocks.add(Tables.summary(set));
        if (set.curves().size() > 1 && !input.comparison().isFleet()) {
            blocks.add(new Block.Text(
                    "Lead: " + GapText.lead(set, input.comparison().gaps()) + "."));
        }
        if (first) {
            blocks.add(new Block.Note(ABOUT_BUS_BANDWIDTH));
        }
        blocks.add(new Block.Folded("The figures", Tables.bySize(input.comparison(), set)));
        return blocks;
    }

    private record Plots(ReportInput input, CurveSet set, List<Long> sizes) {
        Plots(ReportInput input, CurveSet set) {
            this(input, set, set.sizes());
        }

        void add(String title, String unit, Function<Curve, Line> lineOf, List<Chart> charts) {
            List<Line> lines = set.curves().stream()
                    .map(lineOf)
                    .filter(line -> line.values().stream().anyMatch(Objects::nonNull))
                    .toList();
            List<String> warnings = new ArrayList<>(Conclusion.unfairness(List.of(set)));
            set.curves()
                    .forEach(curve -> curve.launches().stream()
                            .flatMap(launch -> launch.failures().stream())
                            .findFirst()
                            .ifPresent(failure -> warnings.add(curve.name() + ": " + failure)));
            if (!lines.isEmpty()) {
                charts.add(new LineChart(title, set.title(), warnings, unit, sizes, List.of(), lines, marks()));
            }
        }

        private List<Mark> marks() {
            List<SpeedChange> regressions = input.verdicts().stream()
                    .flatMap(run -> set.curves().stream()
                            .filter(curve -> isAbout(run, curve))
                            .flatMap(curve -> run.findings().stream()
                                    .filter(finding -> finding.isRegression() && finding.concerns(curve.series()))))
                    .toList();
            return IntStream.range(0, sizes.size())
                    .filter(x -> regressions.stream()
                            .anyMatch(finding ->
                                    finding.fromBytes() <= sizes.get(x) && sizes.get(x) <= finding.toBytes()))
                    .mapToObj(x -> new Mark(x, "regression"))
                    .toList();
        }

        private static boolean isAbout(Judgement run, Curve curve) {
            // A set-up that was judged may have more parts: the labels of --match.
            return curve.launches().stream()
                    .anyMatch(launch -> run.night().file().equals(launch.file())
                            && run.night()
                                    .setup()
                                    .parts()
                                    .entrySet()
                                    .containsAll(launch.setup().parts().entrySet()));
        }

        Line line(Curve curve, DoubleStream values) {
            return new Line(curve.name(), style(curve), values);
        }

        /** A side keeps its look in every card, also in one that other sides are missing from. */
        private int style(Curve curve) {
            List<Side> sides = input.comparison().sides();
            return sides.size() > 1
                    ? sides.indexOf(curve.source())
                    : set.curves().indexOf(curve);
        }

        DoubleStream figures(Curve curve, Function<Point, @Nullable Double> figure) {
            return sizes.stream()
                    .mapToDouble(bytes -> curve.at(bytes).map(figure).orElse(Double.NaN));
        }

        Line timesWithTails(Curve curve) {
            return new Line(
                    curve.name(),
                    style(curve),
                    Block.plotted(figures(curve, Point::timeUs)),
                    Block.plotted(figures(curve, Point::p50Us)),
                    Block.plotted(figures(curve, Point::p99Us)));
        }

        Line againstReference(Curve curve) {
            return line(
                    curve,
                    sizes.stream()
                            .mapToDouble(bytes ->
                                    curve.equals(set.reference()) ? Double.NaN : set.speedRatio(curve, bytes)));
        }

        Line againstUsual(Curve curve) {
            Map<PointKey, Double> ratios = new HashMap<>();
            for (Judgement run : input.verdicts()) {
                if (isAbout(run, curve)) {
                    for (int i = 0; i < run.timeRatios().length; i++) {
                        ratios.put(run.night().keys().get(i), 1 / run.timeRatios()[i]);
                    }
                }
            }
            return line(curve, figures(curve, point -> ratios.get(new PointKey(curve.series(), point.bytes()))));
        }
    }
}
