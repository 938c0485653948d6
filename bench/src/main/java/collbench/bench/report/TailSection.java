package collbench.bench.report;

import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.Group;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.report.Block.Table;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The times of single operations: a chart and a table for each algorithm or side, so that no two tails merge. */
final class TailSection implements Section {
    private record Percentile(String name, Function<Point, @Nullable Double> timeUs) {}

    private static final List<Percentile> PERCENTILES = List.of(
            new Percentile("p50", Point::p50Us),
            new Percentile("p99", Point::p99Us),
            new Percentile("p99.9", Point::p999Us),
            new Percentile("maximum", Point::maxUs));

    @Override
    public List<Card> cards(ReportInput input) {
        List<Card> cards = new ArrayList<>();
        for (CurveSet set : input.comparison().sets()) {
            List<Curve> curves = CurveSection.shown(input.comparison(), set).curves().stream()
                    .filter(curve -> !lines(curve).isEmpty())
                    .toList();
            if (!curves.isEmpty()) {
                cards.add(new Card(
                        "Tails: " + set.title(),
                        cards.isEmpty(),
                        List.of(
                                new Block.Charts(curves.stream()
                                        .map(curve -> chart(set, curve))
                                        .toList()),
                                new Block.Note("A percentile is left out where there were too few samples for it."),
                                new Block.Folded(
                                        "The figures",
                                        curves.stream()
                                                .map(curve -> table(set, curve))
                                                .toList()))));
            }
        }
        return cards;
    }

    private static String title(CurveSet set, Curve curve) {
        return (set.curves().size() > 1 ? curve.name() : "Single operations")
                + (curve.launches().size() > 1 ? ", the median launch" : "");
    }

    private static List<Long> sizes(Curve curve) {
        return curve.points().stream().map(Point::bytes).toList();
    }

    private static List<Line> lines(Curve curve) {
        return PERCENTILES.stream()
                .map(percentile -> new Line(
                        percentile.name,
                        PERCENTILES.indexOf(percentile),
                        CurveCharts.figures(curve, sizes(curve), percentile.timeUs)))
                .filter(Line::isDrawn)
                .toList();
    }

    private static Chart chart(CurveSet set, Curve curve) {
        return new LineChart(
                title(set, curve),
                "tails of " + curve.series(),
                List.of(),
                "µs",
                Axis.sizes(sizes(curve)),
                lines(curve),
                List.of());
    }

    private static Table table(CurveSet set, Curve curve) {
        return new Table(
                List.of(new Group("", 1), new Group(title(set, curve), PERCENTILES.size())),
                Stream.concat(Stream.of("size"), PERCENTILES.stream().map(percentile -> percentile.name + " (us)"))
                        .toList(),
                curve.points().stream()
                        .map(point -> Stream.concat(
                                        Stream.of(Sizes.format(point.bytes())),
                                        PERCENTILES.stream()
                                                .map(percentile -> Words.plain(percentile.timeUs.apply(point))))
                                .toList())
                        .toList(),
                true);
    }
}
