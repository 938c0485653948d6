package collbench.bench.report;

import static java.util.Objects.requireNonNull;

import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.report.Block.Mark;
import collbench.bench.text.SoakWords;
import collbench.bench.text.Words;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Sensors;
import collbench.core.result.SoakLog;
import collbench.core.result.SoakLog.Figures;
import collbench.core.result.SoakLog.Interval;
import collbench.core.result.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A soak's time line of bandwidth, tails and GPU readings, with its stalls and errors marked. */
final class SoakSection implements Section {
    private static final String ID = "soak";
    /** More could not be told apart, so the largest sizes are drawn. */
    private static final int MOST_LINES = 8;

    private static final int MOST_OPEN_ROWS = 20;

    @Override
    public List<Card> cards(ReportInput input) {
        List<RunResult> soaks = runs(input).filter(run -> run.soak() != null).toList();
        return soaks.stream()
                .map(run -> new Card(
                        soaks.size() == 1 ? ID : "", "Soak from " + Words.minute(start(run)), true, blocks(run)))
                .toList();
    }

    /** The top of a page that is about one soak alone. */
    static Optional<Banner> banner(ReportInput input) {
        List<RunResult> runs = runs(input).toList();
        SoakLog soak = runs.size() == 1 ? runs.getFirst().soak() : null;
        // A floor or a history has a verdict of its own.
        if (soak == null || !input.verdicts().isEmpty()) {
            return Optional.empty();
        }
        RunResult run = runs.getFirst();
        boolean passed = run.verdict() == Verdict.PASS;
        boolean unfinished = run.allFindings().stream().allMatch(finding -> finding.kind() == Finding.Kind.INTERRUPTED);
        return Optional.of(new Banner(
                passed ? "good" : unfinished ? "unsure" : "bad",
                (passed ? "Passed" : unfinished ? "Not finished" : "Failed") + ": " + SoakTables.length(soak),
                ID,
                run.allFindings().stream()
                        .map(finding -> new Banner.Item(Banner.Kind.FAILURE, finding.text(), ""))
                        .toList(),
                List.of()));
    }

    private static Stream<RunResult> runs(ReportInput input) {
        return input.launches().flatMap(launch -> launch.runs().stream());
    }

    private static Instant start(RunResult run) {
        return run.startTime() == null ? Instant.EPOCH : Instant.parse(run.startTime());
    }

    private static List<Block> blocks(RunResult run) {
        SoakLog soak = requireNonNull(run.soak());
        if (soak.timeline().isEmpty()) {
            return List.of(new Block.Text("Nothing was measured yet."));
        }
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Charts(charts(run, soak.timeline())));
        blocks.add(new Block.Items(soak.coverage()));
        if (soak.stallCount() > 0) {
            blocks.add(foldedIfLong(SoakTables.stallsTitle(run), SoakTables.stalls(run)));
        }
        if (!soak.gpus().isEmpty()) {
            blocks.add(new Block.Folded(SoakTables.GPUS_TITLE, SoakTables.gpus(soak)));
        }
        return blocks;
    }

    private static Block foldedIfLong(String title, Block.Table table) {
        return table.rows().size() > MOST_OPEN_ROWS ? new Block.Folded(title, table) : table;
    }

    private static List<Chart> charts(RunResult run, List<Interval> timeline) {
        Axis time = Axis.clock(timeline.stream()
                .map(interval -> start(run).plusMillis(Math.round(1e3 * interval.endS())))
                .toList());
        List<Mark> marks = marks(timeline);
        String some = run.points().size() > MOST_LINES ? ", for the " + MOST_LINES + " largest points" : "";
        record Picture(String title, String subtitle, String unit, List<Line> lines) {}
        return Stream.of(
                        new Picture(
                                "Bus bandwidth",
                                "the median of each interval" + some,
                                "GB/s",
                                lines(run, Figures::busbwGbS)),
                        new Picture(
                                "Time of an operation",
                                "the median of each interval" + some,
                                "µs",
                                lines(run, Figures::timeUs)),
                        new Picture(
                                "99th percentile",
                                "of single operations, where there were 100" + some,
                                "µs",
                                lines(run, Figures::p99Us)),
                        new Picture(
                                "Slowest single operation",
                                "in each interval" + some,
                                "µs",
                                lines(run, Figures::maxUs)),
                        new Picture(
                                "GPU temperature",
                                "in each interval",
                                "°C",
                                List.of(line("hottest GPU", 0, timeline, Sensors::maxTemperatureC))),
                        new Picture(
                                "GPU clocks",
                                "the lowest in each interval",
                                "MHz",
                                List.of(
                                        line("cores", 0, timeline, Sensors::minClockMhz),
                                        line("memory", 1, timeline, Sensors::minMemoryClockMhz))))
                .filter(picture -> picture.lines.stream().anyMatch(Line::isDrawn))
                .<Chart>map(picture -> new LineChart(
                        picture.title,
                        picture.subtitle,
                        List.of(),
                        picture.unit,
                        time,
                        picture.lines.stream().filter(Line::isDrawn).toList(),
                        marks))
                .toList();
    }

    private static List<Mark> marks(List<Interval> timeline) {
        List<Mark> marks = new ArrayList<>();
        for (int x = 0; x < timeline.size(); x++) {
            if (timeline.get(x).stalls() > 0) {
                marks.add(new Mark(x, "stall"));
            } else if (!timeline.get(x).sensors().errors().isEmpty()) {
                marks.add(new Mark(x, "counters moved"));
            }
        }
        return marks;
    }

    private static List<Line> lines(RunResult run, Function<Figures, @Nullable Number> figure) {
        List<Point> points = run.points();
        List<Line> lines = new ArrayList<>();
        IntStream.range(0, points.size())
                .boxed()
                .sorted(Comparator.comparingLong(index -> -points.get(index).bytes()))
                .limit(MOST_LINES)
                .forEachOrdered(index -> lines.add(new Line(
                        SoakWords.point(
                                points.get(index).collective(),
                                points.get(index).bytes()),
                        lines.size(),
                        values(
                                requireNonNull(run.soak()).timeline(),
                                interval -> index < interval.points().size()
                                        ? figure.apply(interval.points().get(index))
                                        : null))));
        return lines;
    }

    private static Line line(
            String name, int style, List<Interval> timeline, Function<Sensors, @Nullable Number> reading) {
        return new Line(name, style, values(timeline, interval -> reading.apply(interval.sensors())));
    }

    private static DoubleStream values(List<Interval> timeline, Function<Interval, @Nullable Number> value) {
        return timeline.stream().map(value).mapToDouble(number -> number == null ? Double.NaN : number.doubleValue());
    }
}
