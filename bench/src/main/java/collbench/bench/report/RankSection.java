package collbench.bench.report;

import collbench.bench.analysis.Curve;
import collbench.bench.analysis.Robust;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.HeatMap;
import collbench.core.Sizes;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Heat maps of each rank's own figures against size, in which a straggler is a bright row. */
final class RankSection implements Section {
    /** Beyond this, neighbouring ranks share a row, which shows the worst of them. */
    private static final int MOST_ROWS = 128;

    private static final int MOST_CURVES = 12;

    @Override
    public List<Card> cards(ReportInput input) {
        List<Card> cards = new ArrayList<>();
        input.mainSets().stream()
                .flatMap(set -> CurveSection.shown(input.comparison(), set).curves().stream())
                .forEach(curve -> {
                    List<Chart> maps = new ArrayList<>();
                    heatMap("Each rank's time", curve, PerRank::timeUs, 1.25).ifPresent(maps::add);
                    heatMap("Each rank's slowest operation", curve, PerRank::maxUs, 4)
                            .ifPresent(maps::add);
                    if (!maps.isEmpty() && cards.size() < MOST_CURVES) {
                        cards.add(new Card(
                                "Ranks: " + curve.series() + ", " + curve.name(),
                                cards.isEmpty(),
                                List.of(new Block.Charts(maps))));
                    }
                });
        return cards;
    }

    /** The colours span at least {@code leastRange}, so that an even job looks even. */
    private static Optional<Chart> heatMap(
            String title, Curve curve, Function<PerRank, List<Double>> figure, double leastRange) {
        List<String> columns = new ArrayList<>();
        List<double[]> ratios = new ArrayList<>();
        for (Point point : curve.points()) {
            if (point.perRank() != null && figure.apply(point.perRank()).size() > 1) {
                double[] values = figure.apply(point.perRank()).stream()
                        .mapToDouble(value -> Objects.requireNonNullElse(value, Double.NaN))
                        .toArray();
                double median = Robust.median(values);
                ratios.add(Arrays.stream(values).map(value -> value / median).toArray());
                columns.add(Sizes.format(point.bytes()));
            }
        }
        if (ratios.isEmpty()) {
            return Optional.empty();
        }
        int ranks = ratios.stream().mapToInt(column -> column.length).min().orElseThrow();
        int ranksPerRow = Math.ceilDiv(ranks, MOST_ROWS);
        List<RankInfo> devices = curve.launches().getFirst().runs().getFirst().devices();
        List<String> rows = new ArrayList<>();
        List<List<@Nullable Float>> cells = new ArrayList<>();
        for (int first = 0; first < ranks; first += ranksPerRow) {
            int from = first;
            int to = Math.min(ranks, first + ranksPerRow);
            rows.add((to - from == 1 ? "rank " + from : "ranks " + from + "–" + (to - 1))
                    + (from < devices.size() ? " " + devices.get(from).host() : ""));
            cells.add(Block.plotted(ratios.stream()
                    .mapToDouble(column -> Arrays.stream(column, from, to).max().orElseThrow())));
        }
        double most = ratios.stream()
                .flatMapToDouble(Arrays::stream)
                .filter(Double::isFinite)
                .reduce(leastRange, Math::max);
        return Optional.of(new HeatMap(
                title + " over the median rank's",
                curve.series() + ", " + curve.name(),
                List.of(),
                "×",
                rows,
                columns,
                cells,
                1,
                most));
    }
}
