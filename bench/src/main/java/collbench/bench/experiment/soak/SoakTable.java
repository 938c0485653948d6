package collbench.bench.experiment.soak;

import collbench.bench.text.SoakWords;
import collbench.bench.text.Words;
import collbench.core.collective.Workload;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.SoakLog;
import collbench.core.result.StallEvent;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a soak prints: a row for each interval and point, each stall as it is found, and a summary. */
record SoakTable(List<Workload> points, Consumer<String> out) {
    static String name(Workload work) {
        return SoakWords.point(work.collective().label(), work.bytes());
    }

    void begin(SoakOptions options, List<RankInfo> ranks) {
        ranks.forEach(rank -> out.accept("#  Rank " + rank.rank() + " Pid " + rank.pid() + " on " + rank.host()));
        out.accept("# Soaking " + Words.count(ranks.size(), "rank") + " for "
                + SoakWords.time((double) options.duration().toNanos() / 1e9));
        row("# end (s)", "collective", "size (B)", "time (us)", "busbw (GB/s)", "p99 (us)", "max (us)", "sensors");
    }

    void stall(StallEvent stall) {
        out.accept("# Stall of " + SoakWords.stall(stall));
    }

    void interval(double elapsedS, SoakLog.Interval interval) {
        for (int index = 0; index < points.size(); index++) {
            SoakLog.Figures figures = interval.points().get(index);
            row(
                    Math.round(elapsedS),
                    points.get(index).collective().label(),
                    points.get(index).bytes(),
                    plain(figures.timeUs()),
                    plain(figures.busbwGbS()),
                    plain(figures.p99Us()),
                    plain(figures.maxUs()),
                    index == 0 ? SoakWords.sensors(interval.sensors()) : "");
        }
    }

    void end(List<Point> totals, List<String> coverage) {
        totals.forEach(point -> row(
                "# overall",
                point.collective(),
                point.bytes(),
                plain(point.timeUs()),
                plain(point.busbwGbS()),
                plain(point.p99Us()),
                plain(point.maxUs()),
                ""));
        coverage.forEach(line -> out.accept("# " + line));
    }

    private void row(Object... cells) {
        out.accept("%9s  %-14s %12s %11s %12s %11s %11s  %s".formatted(cells).stripTrailing());
    }

    private static String plain(@Nullable Number value) {
        return Words.plain(value == null ? null : (Double) value.doubleValue());
    }
}
