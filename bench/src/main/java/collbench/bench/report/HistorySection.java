package collbench.bench.report;

import collbench.bench.analysis.Acceptance;
import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.Metric;
import collbench.bench.analysis.PointKey;
import collbench.bench.analysis.Robust;
import collbench.bench.analysis.RunSummary;
import collbench.bench.analysis.Series;
import collbench.bench.analysis.Setup;
import collbench.bench.analysis.SpeedChange;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.report.Block.Mark;
import collbench.bench.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Run by run, with regressions, failures, slow runs and acceptances marked. */
final class HistorySection implements Section {
    private static final int MOST_LINES = 8;
    private static final int MOST_SLOW_CHARTS = 3;
    private static final int MOST_ROWS = 30;
    private static final int DATE = "2026-01-01".length();

    @Override
    public List<Card> cards(ReportInput input) {
        SlowRuns slowRuns = SlowRuns.of(input);
        return input.timelines().stream()
                .filter(nights -> nights.size() > 1)
                .map(nights -> card(input, nights, slowRuns))
                .toList();
    }

    static String id(ReportInput input, List<Judgement> nights) {
        return "history-" + input.verdicts().indexOf(nights.getLast());
    }

    /** The point that changed most, which shows whether the change came at once or crept. */
    static Chart chartOf(SpeedChange finding, List<Judgement> nights, List<Acceptance> acceptances) {
        return chartOf(
                finding.metric(),
                finding.worstPoint(),
                nights,
                marks(nights, acceptances, run -> run.findings().stream().anyMatch(finding::overlaps)));
    }

    private static LineChart chartOf(Metric metric, PointKey key, List<Judgement> nights, List<Mark> marks) {
        return chart(
                Banner.capitalised(metric.title) + key.sizeAfter(" at ") + ", run by run",
                metric == Metric.STALLS ? "times" : "µs",
                List.of(new Line(
                        key.series().toString(),
                        0,
                        nights.stream().mapToDouble(run -> run.night().figure(metric, key)))),
                nights,
                marks);
    }

    private static LineChart chart(
            String title, String unit, List<Line> lines, List<Judgement> nights, List<Mark> marks) {
        List<String> times =
                nights.stream().map(run -> Words.minute(run.night().time())).toList();
        boolean oneDay = times.getFirst().regionMatches(0, times.getLast(), 0, DATE);
        Axis runs = Axis.named(
                "run",
                times.stream()
                        .map(time -> oneDay ? time.substring(DATE + 1) : time.substring(0, DATE))
                        .toList(),
                nights.stream()
                        .map(run -> Words.minute(run.night().time()) + ", "
                                + run.night().file().getFileName())
                        .toList());
        return new LineChart(title, nights.getLast().night().setup().toString(), List.of(), unit, runs, lines, marks);
    }

    private static List<Acceptance> concerning(List<Judgement> nights, List<Acceptance> acceptances) {
        Setup setup = nights.getLast().night().setup();
        return acceptances.stream()
                .filter(accepted -> accepted.night().setup().equals(setup))
                .toList();
    }

    private static Card card(ReportInput input, List<Judgement> nights, SlowRuns slowRuns) {
        List<Gap> slow = slowRuns.in(nights);
        List<Acceptance> acceptances = input.acceptances();
        List<Mark> marks = withSlow(marks(nights, acceptances, _ -> true), nights, slow);
        Map<Series, List<PointKey>> curves = curves(nights);
        List<LineChart> charts = new ArrayList<>();
        slow.stream()
                .filter(slowRuns.current()::contains)
                .map(gap -> middleOf(gap, curves.getOrDefault(gap.series(), List.of())))
                .distinct()
                .limit(MOST_SLOW_CHARTS)
                .forEach(key -> charts.add(chartOf(Metric.TIME, key, nights, marks)));
        // In place is shown only for a collective that was run no other way.
        List<List<PointKey>> shown = curves.values().stream()
                .filter(keys -> !keys.getFirst().series().inPlace()
                        || curves.keySet().stream()
                                .noneMatch(other -> !other.inPlace()
                                        && other.collective()
                                                .equals(keys.getFirst().series().collective())))
                .toList();
        shown.stream().gather(Gatherers.windowFixed(MOST_LINES)).forEach(some -> {
            charts.add(chart(
                    "Bus bandwidth at the largest size",
                    "GB/s",
                    lines(nights, some.stream().map(List::getLast).toList(), RunSummary::busbwGbS),
                    nights,
                    marks));
            charts.add(chart(
                    "Latency at the smallest size",
                    "µs",
                    lines(nights, some.stream().map(List::getFirst).toList(), RunSummary::timeUs),
                    nights,
                    marks));
        });
        charts.add(chart(
                "Speed against the usual level",
                "×",
                List.of(speeds("median point", 0, nights, 0.5), speeds("worst point", 1, nights, 1)),
                nights,
                marks));

        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Charts(charts.stream()
                .filter(chart -> chart.lines().stream().anyMatch(Line::isDrawn))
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
        if (!slow.isEmpty()) {
            blocks.add(new Block.Folded(
                    Words.count(slow.size(), "slow run"),
                    new Block.Table(
                            List.of("worst gap"),
                            slow.stream()
                                    .map(gap -> List.of(GapText.sentence(gap)))
                                    .toList())));
        }
        String setup =
                input.timelines().size() > 1 ? ": " + nights.getLast().night().setup() : "";
        return new Card(id(input, nights), "History of " + nights.size() + " runs" + setup, true, blocks);
    }

    private static PointKey middleOf(Gap gap, List<PointKey> curve) {
        List<PointKey> within =
                curve.stream().filter(key -> gap.covers(key.bytes())).toList();
        return within.isEmpty() ? new PointKey(gap.series(), gap.toBytes()) : within.get(within.size() / 2);
    }

    /** A slow run is marked as such unless its verdict has marked it. */
    private static List<Mark> withSlow(List<Mark> marks, List<Judgement> nights, List<Gap> slow) {
        Set<Path> files =
                slow.stream().flatMap(gap -> gap.slower().files().stream()).collect(Collectors.toSet());
        return Stream.concat(
                        marks.stream(),
                        IntStream.range(0, nights.size())
                                .filter(i -> !nights.get(i).verdict().isBad()
                                        && files.contains(nights.get(i).night().file()))
                                .mapToObj(i -> new Mark(i, "slow")))
                .toList();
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

    /** Every series that a run has had, with the sizes of the latest run that has the most. */
    private static Map<Series, List<PointKey>> curves(List<Judgement> nights) {
        Map<Series, List<PointKey>> curves = new LinkedHashMap<>();
        nights.reversed().stream()
                .map(run -> run.night().keys())
                .distinct()
                .forEach(keys -> keys.stream()
                        .collect(Collectors.groupingBy(PointKey::series, LinkedHashMap::new, Collectors.toList()))
                        .forEach((series, sizes) -> curves.merge(
                                series, sizes, (later, earlier) -> earlier.size() > later.size() ? earlier : later)));
        return curves;
    }

    private static List<Line> lines(
            List<Judgement> nights, List<PointKey> keys, BiFunction<RunSummary, Integer, Double> figure) {
        boolean collectivesDiffer =
                keys.stream().map(key -> key.series().collective()).distinct().count() == keys.size();
        List<Line> lines = new ArrayList<>();
        for (PointKey key : keys) {
            lines.add(new Line(
                    (collectivesDiffer ? key.series().collective() : key.series()) + key.sizeAfter(", "),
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
