package collbench.bench.analysis;

import collbench.bench.results.NcclTable;
import collbench.bench.results.Runs;
import collbench.bench.results.trace.JobWorkload;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.bench.results.trace.WorkloadSummary;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.result.Groups;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The time of a workload on one side, read off its sweeps.
 *
 * @param timesUs of one call, for each of the workload's rows
 * @param allRanks how many ranks the rows on all ranks were taken to have; empty if there is no such row
 * @param mixtures what differs among launches that were used together
 */
public record Estimate(
        String side,
        List<Double> timesUs,
        double passTimeUs,
        List<String> assumptions,
        Set<Integer> allRanks,
        List<String> mixtures) {
    /** A launch's curve that could stand for a row. */
    private record Source(RunGroup launch, Series series, List<Point> points) {}

    /**
     * Adds up the rows.
     *
     * @throws BenchException if a row has no sweep of its collective and group size, or lies beyond its sizes
     */
    public static Estimate of(JobWorkload workload, Side side) {
        Set<String> assumptions = new LinkedHashSet<>();
        List<Double> timesUs = new ArrayList<>();
        Set<Integer> allRanks = new TreeSet<>();
        Set<RunGroup> used = new LinkedHashSet<>();
        double passTimeUs = 0;
        for (Row row : workload.rows()) {
            List<Source> sources = best(row, sources(row, side));
            timesUs.add(StatUtils.geometricMean(sources.stream()
                    .mapToDouble(source -> timeUs(source.points, row.bytes()))
                    .toArray()));
            passTimeUs += (double) row.calls() * timesUs.getLast();
            for (Source source : sources) {
                assume(row, source, assumptions);
                used.add(source.launch);
                if (row.groupSize() == Row.ALL_RANKS) {
                    allRanks.add(groupSize(source));
                }
            }
        }
        return new Estimate(
                side.name(), timesUs, passTimeUs, List.copyOf(assumptions), allRanks, Facts.mixedAmong(used));
    }

    private static List<Source> sources(Row row, Side side) {
        String name = row.collective().label();
        List<Source> all = new ArrayList<>();
        for (RunGroup launch : side.launches()) {
            launch.curves().forEach((series, points) -> {
                List<Point> timed = points.stream()
                        .filter(point -> RunGroup.timeUs(point) > 0)
                        .toList();
                if (Runs.commonName(series.collective()).equals(name)
                        && series.algorithm().equals(NcclTable.LIBRARY)
                        && !timed.isEmpty()
                        && !launch.hasWrongData()) {
                    all.add(new Source(launch, series, timed));
                }
            });
        }
        if (row.groupSize() == Row.ALL_RANKS) {
            // A replay's smaller groups say nothing of all its ranks.
            all.removeIf(source -> source.series.groups() != null);
        }
        Set<Integer> sizes = all.stream().map(Estimate::groupSize).collect(Collectors.toCollection(TreeSet::new));
        String what = name + " " + WorkloadSummary.groups(row.groupSize(), 1);
        String cannot = "cannot estimate " + what + " for " + side.name() + ": ";
        if (sizes.contains(0)) {
            throw BenchException.badInput(cannot + "a log does not say how many ranks ran; give --ranks");
        }
        if (row.groupSize() == Row.ALL_RANKS && sizes.size() > 1) {
            throw BenchException.badInput(
                    cannot + "its sweeps have " + Words.and(sizes) + " ranks; give the row a group_size");
        }
        all.removeIf(source -> row.groupSize() != Row.ALL_RANKS && groupSize(source) != row.groupSize());
        if (all.isEmpty()) {
            throw BenchException.badInput(cannot
                    + (sizes.isEmpty()
                            ? "it has no sound sweep of " + (row.groupSize() == Row.ALL_RANKS ? what : name)
                            : "its sweeps of that have " + Words.and(sizes) + " ranks")
                    + "; --group NAME=PATH joins the sweeps of several collectives and rank counts");
        }
        List<Source> reaching = all.stream()
                .filter(source -> source.points.getFirst().bytes() <= row.bytes()
                        && row.bytes() <= source.points.getLast().bytes())
                .toList();
        if (reaching.isEmpty()) {
            throw BenchException.badInput(cannot + "the workload has calls of " + Sizes.format(row.bytes())
                    + ", beyond the " + (all.getFirst().points.getFirst().calls() == null ? "sweep's " : "replay's ")
                    + Words.span(
                            all.getFirst().points.stream().map(Point::bytes).toList())
                    + "; sweep that size too, or remove the row from the CSV that replay --dry-run prints");
        }
        return reaching;
    }

    /** All those that are most like the row. */
    private static List<Source> best(Row row, List<Source> sources) {
        ToIntFunction<Source> unlikeness =
                source -> (source.series.type().equals(row.type().label()) ? 0 : 8)
                        + (stride(source) == row.groupStride() ? 0 : 4)
                        + (source.series.op().matches("sum|none|") ? 0 : 2)
                        + (source.series.inPlace() ? 1 : 0);
        int least = sources.stream().mapToInt(unlikeness).min().orElseThrow();
        return sources.stream()
                .filter(source -> unlikeness.applyAsInt(source) == least)
                .toList();
    }

    private static void assume(Row row, Source source, Set<String> assumptions) {
        String name = row.collective().label();
        if (!source.series.type().equals(row.type().label()) && row.collective().reduces()) {
            assumptions.add(name + " of " + row.type().label() + " takes as long as that of the sweep's "
                    + (source.series.type().isEmpty() ? "type" : source.series.type()));
        }
        if (stride(source) != row.groupStride()) {
            assumptions.add("ranks that are " + row.groupStride() + " apart are as well connected as the sweep's "
                    + groupSize(source));
        }
    }

    /** On the straight line between the neighbours, as a latency and a cost for each byte would give. */
    private static double timeUs(List<Point> points, long bytes) {
        Point above = points.stream()
                .filter(point -> point.bytes() >= bytes)
                .findFirst()
                .orElseThrow();
        if (above.bytes() == bytes) {
            return RunGroup.timeUs(above);
        }
        Point below = points.get(points.indexOf(above) - 1);
        double share = (double) (bytes - below.bytes()) / (double) (above.bytes() - below.bytes());
        return (1 - share) * RunGroup.timeUs(below) + share * RunGroup.timeUs(above);
    }

    /** 0 if the log does not say. */
    private static int groupSize(Source source) {
        Groups groups = source.series.groups();
        return groups != null
                ? groups.size()
                : Objects.requireNonNullElse(
                        Runs.groupRanks(source.launch.runs().getFirst()), 0);
    }

    /** Under {@code NCCL_TESTS_SPLIT}, from the first rank to the next of its group. */
    private static int stride(Source source) {
        Groups groups = source.series.groups();
        List<RankInfo> ranks = source.launch.runs().getFirst().devices();
        return groups != null
                ? groups.stride()
                : IntStream.range(1, ranks.size())
                        .filter(rank ->
                                ranks.get(rank).group() == ranks.getFirst().group())
                        .findFirst()
                        .orElse(1);
    }
}
