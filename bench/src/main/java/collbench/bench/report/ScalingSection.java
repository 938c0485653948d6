package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Curve;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Scaling;
import collbench.bench.report.Banner.Item;
import collbench.bench.report.Banner.Kind;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Bus bandwidth and time against the number of nodes. */
final class ScalingSection implements Section {
    private static final int MOST_SIZES = 5;

    @Override
    public List<Card> cards(ReportInput input) {
        List<Card> cards = new ArrayList<>();
        for (Scaling scaling : scalings(input)) {
            cards.add(new Card(
                    id(cards.size()),
                    "Scaling: " + scaling.series(),
                    !scaling.series().inPlace() || cards.isEmpty(),
                    List.of(
                            new Block.Note(scaling.setup()),
                            new Block.Charts(List.of(
                                    chart("Bus bandwidth by nodes", "GB/s", scaling, Curve::unroundedBusbwGbS),
                                    chart("Time by nodes", "µs", scaling, (_, point) -> point.timeUs()))),
                            new Block.Folded("Bus bandwidth in GB/s", table(scaling)))));
        }
        return cards;
    }

    /** The top of a page whose runs differ in their node counts alone, and so are no rivals. */
    static Optional<Banner> banner(ReportInput input) {
        List<Scaling> scalings = scalings(input);
        Comparison comparison = input.comparison();
        if (scalings.isEmpty()
                || scalings.getFirst().byNodes().size() != comparison.sides().size()
                || !comparison.failures().isEmpty()
                || comparison.gaps().stream().anyMatch(gap -> gap.basis() != Gap.Basis.BETWEEN_GROUPS)) {
            return Optional.empty();
        }
        List<Item> items = new ArrayList<>();
        for (Scaling scaling : scalings) {
            long bytes = scaling.sizes().getLast();
            String figures = scaling.byNodes().entrySet().stream()
                    .map(nodes -> busbw(nodes.getValue(), bytes) + " GB/s on " + Words.count(nodes.getKey(), "node"))
                    .collect(Collectors.joining(", "));
            items.add(new Item(
                    Kind.FINDING, scaling.series() + " at " + Sizes.format(bytes) + ": " + figures, id(items.size())));
        }
        SortedMap<Integer, Curve> first = scalings.getFirst().byNodes();
        return Optional.of(new Banner(
                "plain",
                "Scaling from " + first.firstKey() + " to " + first.lastKey() + " nodes",
                id(0),
                items,
                List.of()));
    }

    private static List<Scaling> scalings(ReportInput input) {
        return Scaling.in(input.launches().toList());
    }

    private static String id(int index) {
        return "scaling-" + index;
    }

    /** A line for the largest size, the smallest, and a few that lie evenly between them. */
    private static Chart chart(
            String title, String unit, Scaling scaling, BiFunction<Curve, Point, @Nullable Double> figure) {
        List<Long> sizes = scaling.sizes().reversed();
        int shown = Math.min(MOST_SIZES, sizes.size());
        List<Line> lines = IntStream.range(0, shown)
                .mapToObj(line -> {
                    long bytes = sizes.get(line * (sizes.size() - 1) / Math.max(1, shown - 1));
                    return new Line(
                            Sizes.format(bytes),
                            line,
                            scaling.byNodes().values().stream()
                                    .mapToDouble(curve -> curve.at(bytes)
                                            .map(point -> figure.apply(curve, point))
                                            .orElse(Double.NaN)));
                })
                .filter(Line::isDrawn)
                .toList();
        List<String> counts =
                scaling.byNodes().keySet().stream().map(String::valueOf).toList();
        List<String> names = scaling.byNodes().keySet().stream()
                .map(nodes -> Words.count(nodes, "node"))
                .toList();
        return new LineChart(
                title,
                scaling.series().toString(),
                List.of(),
                unit,
                Axis.named("nodes", counts, names),
                lines,
                List.of());
    }

    private static Block.Table table(Scaling scaling) {
        return new Block.Table(
                List.of(),
                Stream.concat(
                                Stream.of("size"),
                                scaling.byNodes().keySet().stream().map(nodes -> Words.count(nodes, "node")))
                        .toList(),
                scaling.sizes().stream()
                        .map(bytes -> Stream.concat(
                                        Stream.of(Sizes.format(bytes)),
                                        scaling.byNodes().values().stream().map(curve -> busbw(curve, bytes)))
                                .toList())
                        .toList(),
                true);
    }

    private static String busbw(Curve curve, long bytes) {
        return Words.plain(curve.at(bytes).orElseThrow().busbwGbS());
    }
}
