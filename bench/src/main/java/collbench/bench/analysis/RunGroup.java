package collbench.bench.analysis;

import collbench.bench.results.Runs;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.collective.Barrier;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Settings;
import collbench.core.result.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs of one set-up that count as one, such as the five collectives of one job's log. */
public final class RunGroup {
    static final String NETWORK = "network";
    static final String LARGEST_SIZE = "largest size (-e)";

    private static final Set<Finding.Kind> TOLD_BY_STATUS = Set.of(
            Finding.Kind.TIMEOUT,
            Finding.Kind.BAD_INPUT,
            Finding.Kind.ERROR,
            Finding.Kind.INTERRUPTED,
            Finding.Kind.WRONG_DATA);

    private final Path file;
    private final Setup setup;
    private final List<RunResult> runs;
    private final List<RunGroup> retests;
    private final List<Point> points = new ArrayList<>();
    private final Map<Series, List<Point>> curves = new LinkedHashMap<>();

    private RunGroup(Path file, Setup setup, List<RunResult> runs, List<RunGroup> retests) {
        this.retests = retests;
        this.file = file;
        this.setup = setup;
        this.runs = List.copyOf(runs);
        for (RunResult run : runs) {
            Passes.asPoint(run).ifPresent(points::add);
            points.addAll(Runs.inCommonTerms(run));
        }
        for (Point point : points) {
            // Sizes that rounded down to nothing measure no transfer, and have no place on a log axis.
            if (point.bytes() > 0 || point.collective().equals(Barrier.LABEL)) {
                curves.computeIfAbsent(Series.of(point), _ -> new ArrayList<>()).add(point);
            }
        }
        curves.replaceAll((_, curve) -> middleOfEachSize(curve));
    }

    /** A group for each set-up. Of a point that was measured several times, the median is used. Retests are no runs of their own: they go with the others of their file. */
    public static List<RunGroup> merge(Path file, List<RunResult> runs, List<String> match) {
        List<RunGroup> retests = retestsAmong(file, runs, match);
        return bySetup(runs, match).entrySet().stream()
                .map(same -> new RunGroup(file, same.getKey(), same.getValue(), retests))
                .toList();
    }

    /** As {@link #merge}, but a run that repeats an earlier one's curves, or is its rival, goes into a later group. */
    static List<RunGroup> split(Path file, List<RunResult> runs, List<String> match) {
        if (runs.size() == 1) {
            return merge(file, runs, match);
        }
        List<RunGroup> retests = retestsAmong(file, runs, match);
        List<RunGroup> groups = new ArrayList<>();
        bySetup(runs, match).forEach((setup, same) -> {
            List<List<RunResult>> rounds = new ArrayList<>();
            Map<List<Series>, Integer> repeats = new HashMap<>();
            for (RunResult run : same) {
                List<Series> series = seriesOf(run);
                int round = repeats.merge(series, 1, Integer::sum);
                while (round <= rounds.size()
                        && rounds.get(round - 1).stream().anyMatch(other -> areRivals(run, other))) {
                    round = repeats.merge(series, 1, Integer::sum);
                }
                if (rounds.size() < round) {
                    rounds.add(new ArrayList<>());
                }
                rounds.get(round - 1).add(run);
            }
            rounds.forEach(round -> groups.add(new RunGroup(file, setup, round, retests)));
        });
        return groups;
    }

    private static List<Series> seriesOf(RunResult run) {
        return run.points().stream().map(Series::of).distinct().toList();
    }

    /** Whether other processes measured one collective by other algorithms. */
    private static boolean areRivals(RunResult one, RunResult other) {
        return !one.devices().equals(other.devices())
                && seriesOf(one).stream()
                        .anyMatch(own -> seriesOf(other).stream()
                                .anyMatch(its -> own.collective().equals(its.collective())
                                        && !own.algorithm().equals(its.algorithm())));
    }

    /** Refuses runs of an unknown collective, which could be held against those of another. */
    public static void requireCollective(Path file, List<RunResult> runs) {
        for (RunResult run : runs) {
            if (Runs.lacksCollective(run)) {
                throw BenchException.badInput(file + ": " + Runs.askForCollective(run));
            }
        }
    }

    /** Whether these are retests without their night. */
    public static boolean areRetests(List<RunResult> runs) {
        return runs.stream().allMatch(RunGroup::isRetest);
    }

    private static boolean isRetest(RunResult run) {
        return run.labels().containsKey(RetestRules.LABEL);
    }

    private static List<RunGroup> retestsAmong(Path file, List<RunResult> runs, List<String> match) {
        boolean alone = areRetests(runs);
        return runs.stream()
                .filter(run -> !alone && isRetest(run))
                .map(run -> new RunGroup(file, Setup.of(run, match), List.of(run), List.of()))
                .toList();
    }

    private static Map<Setup, List<RunResult>> bySetup(List<RunResult> runs, List<String> match) {
        boolean alone = areRetests(runs);
        return runs.stream()
                .filter(run -> alone || !isRetest(run))
                .collect(Collectors.groupingBy(run -> Setup.of(run, match), LinkedHashMap::new, Collectors.toList()));
    }

    private static List<Point> middleOfEachSize(List<Point> curve) {
        curve.sort(Comparator.comparingLong(Point::bytes).thenComparingDouble(RunGroup::timeUs));
        List<Point> middles = new ArrayList<>();
        int from = 0;
        for (int to = 1; to <= curve.size(); to++) {
            if (to == curve.size() || curve.get(to).bytes() != curve.get(from).bytes()) {
                middles.add(curve.get((from + to - 1) / 2));
                from = to;
            }
        }
        return middles;
    }

    /** NaN if there is none. A bandwidth test prints no time, so there it is the time that its rate implies. */
    public static double timeUs(Point point) {
        if (point.timeUs() != null) {
            return point.timeUs() > 0 ? point.timeUs() : Double.NaN;
        }
        return point.algbwGbS() != null && point.algbwGbS() > 0 ? point.bytes() / point.algbwGbS() / 1e3 : Double.NaN;
    }

    public Path file() {
        return file;
    }

    public Setup setup() {
        return setup;
    }

    public List<RunResult> runs() {
        return runs;
    }

    List<RunGroup> retests() {
        return retests;
    }

    /** Each curve's points by rising size. */
    public Map<Series, List<Point>> curves() {
        return curves;
    }

    /** Those of its curves, in the order of the alphabet. */
    public List<String> algorithms() {
        return curves.keySet().stream()
                .map(Series::algorithm)
                .distinct()
                .sorted()
                .toList();
    }

    public List<Point> points() {
        return points;
    }

    boolean hasWrongData() {
        return runs.stream().anyMatch(run -> run.status() == Status.WRONG_DATA)
                || points().stream().anyMatch(RunGroup::isWrong)
                || retests.stream().anyMatch(RunGroup::hasWrongData);
    }

    /** Why these runs cannot be trusted; empty if they can. */
    public List<String> failures() {
        List<String> failures = new ArrayList<>();
        List<Point> wrong = points().stream().filter(RunGroup::isWrong).toList();
        if (!wrong.isEmpty()) {
            failures.add("wrong data at " + Words.count(wrong.size(), "point") + ", the first "
                    + Series.of(wrong.getFirst()) + " at "
                    + Sizes.format(wrong.getFirst().bytes()));
        }
        for (RunResult run : runs) {
            if (run.status() != Status.OK && (run.error() != null || wrong.isEmpty())) {
                failures.add("the run failed, with status " + run.status().label()
                        + (run.error() == null ? "" : ": " + run.error()));
            }
            run.allFindings().stream()
                    .filter(finding ->
                            !TOLD_BY_STATUS.contains(finding.kind()) && finding.kind() != Finding.Kind.NOT_JUDGED)
                    .forEach(finding ->
                            failures.add((finding.kind() == Finding.Kind.SLOW ? "slow: " : "") + finding.text()));
        }
        if (failures.isEmpty() && runs.stream().allMatch(run -> run.points().isEmpty() && run.verdict() == null)) {
            failures.add("the run has no points");
        }
        retests.forEach(retest -> retest.failures().forEach(failure -> failures.add("in a retest, " + failure)));
        return failures.stream().distinct().toList();
    }

    private static boolean isWrong(Point point) {
        return point.wrong() != null && point.wrong() > 0;
    }

    /** What may differ between runs of one set-up, by name: versions, settings, the transport. */
    Map<String, String> circumstances() {
        Map<String, String> facts = new LinkedHashMap<>();
        for (RunResult run : runs) {
            facts.put("tool", run.tool() + (run.toolVersion() == null ? "" : " " + run.toolVersion()));
            facts.put("transport", Objects.toString(run.transport(), Setup.NOT_STATED));
            if (run.network() != null) {
                facts.put(NETWORK, run.network().label());
            }
            facts.put("binding", Objects.toString(run.binding(), Setup.NOT_STATED));
            if (run.method() != null) {
                facts.put(LARGEST_SIZE, Sizes.format(run.method().maxBytes()));
                facts.put("warm-up (-w)", String.valueOf(run.method().warmupIterations()));
            }
            facts.putAll(run.libraries());
            facts.putAll(Settings.of(run.settings()));
            run.labels().forEach((key, value) -> facts.put("label " + key, value));
        }
        return facts;
    }

    public Map<String, Long> ranksByHost() {
        Map<String, Long> hosts = new LinkedHashMap<>();
        runs.forEach(run -> hosts.putAll(Setup.ranksByHost(run)));
        return hosts;
    }
}
