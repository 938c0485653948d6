package collbench.bench.report;

import collbench.bench.analysis.Acceptance;
import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.Metric;
import collbench.bench.analysis.PointKey;
import collbench.bench.analysis.Robust;
import collbench.bench.analysis.RunSummary;
import collbench.bench.analysis.Setup;
import collbench.bench.analysis.SpeedChange;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.report.Block.Mark;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** RunSummary by night, with regressions, failures and acceptances marked. */
final class HistorySection implements Section {
    private static final int MOST_SERIES = 4;
    private static final int MOST_ROWS = 30;

    @Override
    public List<Card> cards(ReportInput input) {
        return input.timelines().stream()
                .filter(nights -> nights.size() > 1)
                .map(nights -> card(nights, input.acceptances()))
                .toList();
    }

    /** The point that changed most, which shows whether the change came at once or crept. */
    static Chart chartOf(SpeedChange finding, List<Judgement> nights, List<Acceptance> acceptances) {
        PointKey key = finding.worstPoint();
        return chart(
                Banner.capitalised(finding.metric().title) + " at " + Sizes.format(key.bytes()) + ", run by run",
                finding.metric() == Metric.STALLS ? "times" : "µs",
                List.of(new Line(
                        key.series().toString(),
                        0,
                        nights.stream().mapToDouble(run -> run.night().figure(finding.metric(), key)))),
                nights,
                marks(nights, acceptances, run -> run.findings().stream().anyMatch(finding::overlaps)));
    }

    private static LineChart chart(
            String title, String unit, List<Line> lines, List<Judgement> nights, List<Mark> marks) {
        return new LineChart(
                title,
                nights.getLast().night().setup().toString(),
                List.of(),
                unit,
                LongStream.range(0, nights.size()).boxed().toList(),
                nights.stream().map(run -> Words.minute(run.night().time())).toList(),
                lines,
                marks);
    }

    private static List<Acceptance> concerning(List<Judgement> nights, List<Acceptance> acceptances) {
        Setup setup = nights.getLast().night().setup();
        return acceptances.stream()
                .filter(accepted -> accepted.night().setup().equals(setup))
                .toList();
    }

    private static Card card(List<Judgement> nights, List<Acceptance> acceptances) {
        List<Mark> marks = marks(nights, acceptances, _ -> true);
        List<LineChart> charts = List.of(
                chart(
                        "Bus bandwidth at the largest size",
                        "GB/s",
                        lines(nights, List::getLast, RunSummary::busbwGbS),
                        nights,
                        marks),
                chart(
                        "Latency at the smallest size",
                        "µs",
                        lines(nights, List::getFirst, RunSummary::timeUs),
                        nights,
                        marks),
                chart(
                        "Speed against the usual level",
                        "×",
                        List.of(speeds("median point", 0, nights, 0.5), speeds("worst point", 1, nights, 1)),
                        nights,
                        marks));

        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Charts(charts.stream()
                .filter(chart -> chart.lines().stream()
                        .flatMap(line -> line.values().stream())
                        .anyMatch(Objects::nonNull))
                .map(Chart.class::cast)
                .toList()));
        concerning(nights, acceptances)
                .forEach(accepted -> blocks.add(new Block.Note(Banner.capitalised(accepted.toString()))));
        List<Judgement> bad =
                nights.reversed().stream().filter(run -> run.verdict().isBad()).toList();
        if (!bad.isEmpty()) {
            blocks.add(new Block.Folded(
                    Words.count(bad.size(), "run") + " did not pass"
                            + (bad.size() > MOST_ROWS ? "; the latest " + MOST_ROWS : ""),
                    new Block.Table(
                            List.of("run", "verdict", "reason"),
                            bad.stream()
                                    .limit(MOST_ROWS)
                                    .map(run -> List.of(
                                            Words.minute(run.night().time()),
                                            run.verdict().words(),
                                            run.summary()))
                                    .toList())));
        }
        return new Card("History of " + nights.size() + " runs", true, blocks);
    }

    /** Of the regressions, only those that are {@code shown}. */
    private static List<Mark> marks(List<Judgement> nights, List<Acceptance> acceptances, Predicate<Judgement> shown) {
        List<Mark> marks = new ArrayList<>();
        for (int i = 0; i < nights.size(); i++) {
            CheckStatus verdict = nights.get(i).verdict();
            if (verdict == CheckStatus.REGRESSION ? shown.test(nights.get(i)) : verdict.isBad()) {
                marks.add(new Mark(i, verdict == CheckStatus.REGRESSION ? "regression" : "failed"));
            }
        }
        for (Acceptance accepted : concerning(nights, acceptances)) {
            long upTo = nights.stream()
                    .filter(run -> !run.night().time().isAfter(accepted.night().time()))
                    .count();
            marks.add(new Mark((int) Math.max(0, upTo - 1), "accepted"));
        }
        return marks;
    }

    /** A line for one point of each of the first few series of the latest night that has any. */
    private static List<Line> lines(
            List<Judgement> nights,
            Function<List<PointKey>, PointKey> choice,
            BiFunction<RunSummary, Integer, Double> figure) {
        Collection<List<PointKey>> curves = nights.reversed().stream()
                .map(run -> run.night().keys())
                .filter(keys -> !keys.isEmpty())
                .limit(1)
                .flatMap(keys -> {
                    boolean onlyInPlace =
                            keys.stream().allMatch(key -> key.series().inPlace());
                    return keys.stream().filter(key -> key.series().inPlace() == onlyInPlace);
                })
                .collect(Collectors.groupingBy(PointKey::series, LinkedHashMap::new, Collectors.toList()))
                .values();
        List<PointKey> keys = curves.stream().limit(MOST_SERIES).map(choice).toList();
        boolean collectivesDiffer =
                keys.stream().map(key -> key.series().collective()).distinct().count() == keys.size();
        List<Line> lines = new ArrayList<>();
        for (PointKey key : keys) {
            lines.add(new Line(
                    (collectivesDiffer ? key.series().collective() : key.series()) + ", " + Sizes.format(key.bytes()),
                    lines.size(),
                    nights.stream().map(Judgement::night).mapToDouble(night -> {
                        int point = night.keys().indexOf(key);
                        return point < 0 ? Double.NaN : figure.apply(night, point);
                    })));
        }
        return lines;
    }

    private static Line speeds(String name, int style, List<Judgement> nights, double share) {
        return new Line(name, style, nights.stream().mapToDouble(run -> 1 / Robust.quantile(run.timeRatios(), share)));
    }
}
