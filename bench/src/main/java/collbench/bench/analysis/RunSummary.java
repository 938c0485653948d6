package collbench.bench.analysis;

import collbench.core.result.Cliff;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The little of a run that judging needs, so that ten thousand fit in memory. */
public final class RunSummary {
    /** Nights with the same points share one list, which saves memory and makes comparing the lists free. */
    private static final Map<List<PointKey>, List<PointKey>> LAYOUTS = new ConcurrentHashMap<>();

    private static final Map<LibraryChoices, LibraryChoices> CHOICES = new ConcurrentHashMap<>();

    private final Path file;
    private final Instant time;
    private final Setup setup;
    private final List<PointKey> keys;
    private final double[][] logs;
    private final double[] busbwGbS;

    /** How often a pass makes each point's call. Empty unless this is a replay. */
    private final long[] calls;

    /** For each retest that counts, figures in the order of {@link #logs}, with NaN where it measured none. */
    private final List<double[][]> retests;

    /** A log's date may be only that of its file, so a copy can have another. */
    private final @Nullable String ownStartTime;

    private final SweepArguments arguments;
    private final Map<Series, List<Cliff>> cliffs;
    final LibraryChoices choices;
    final int retestsSetAside;
    final List<String> failures;
    final boolean wrongData;
    final Map<String, String> circumstances;
    final Map<String, Long> ranksByHost;

    /** Our table states versions, settings and labels at its end, so one that was cut short says nothing of them. */
    final boolean lacksVersions;

    public RunSummary(RunGroup group, Instant time) {
        this.file = group.file();
        this.time = time;
        this.setup = group.setup();
        List<Point> points = new ArrayList<>();
        List<PointKey> ownKeys = new ArrayList<>();
        group.curves().forEach((series, curve) -> {
            curve.forEach(point -> ownKeys.add(new PointKey(series, point.bytes())));
            points.addAll(curve);
        });
        keys = LAYOUTS.computeIfAbsent(ownKeys, Collections::unmodifiableList);
        logs = new double[Metric.values().length][points.size()];
        for (Metric metric : Metric.values()) {
            Arrays.setAll(logs(metric), point -> metric.logOf(points.get(point)));
        }
        busbwGbS = new double[points.size()];
        Arrays.setAll(
                busbwGbS, point -> Objects.requireNonNullElse(points.get(point).busbwGbS(), Double.NaN));
        calls = points.stream().anyMatch(point -> point.calls() != null)
                ? points.stream().mapToLong(Passes::calls).toArray()
                : new long[0];
        failures = group.failures();
        wrongData = !failures.isEmpty() && group.hasWrongData();
        circumstances = group.circumstances();
        ranksByHost = group.ranksByHost();
        cliffs = Cliffs.of(group);
        choices = CHOICES.computeIfAbsent(LibraryChoices.of(List.of(group)), own -> own);
        RunResult first = group.runs().getFirst();
        ownStartTime = first.tool().equals(RunResult.COLLBENCH) ? first.startTime() : null;
        lacksVersions = first.tool().equals(RunResult.COLLBENCH)
                && !failures.isEmpty()
                && group.runs().stream().noneMatch(run -> run.libraries().containsKey("java"));
        arguments = new SweepArguments(first.arguments(), first.settings(), first.method());
        retests = group.retests().stream()
                .map(retest -> new RunSummary(retest, time))
                .filter(this::ranAlike)
                .map(retest -> Arrays.stream(Metric.values())
                        .map(metric -> retest.logs(metric, keys))
                        .toArray(double[][]::new))
                .toList();
        retestsSetAside = group.retests().size() - retests.size();
    }

    /** See {@link #asIfOn}. */
    private RunSummary(RunSummary night, List<PointKey> keys, double[] shifts) {
        file = night.file;
        time = night.time;
        setup = night.setup;
        this.keys = keys;
        logs = shifted(night.logs, shifts);
        retests = night.retests.stream().map(retest -> shifted(retest, shifts)).toList();
        busbwGbS = night.busbwGbS;
        calls = night.calls;
        ownStartTime = night.ownStartTime;
        arguments = night.arguments;
        retestsSetAside = night.retestsSetAside;
        failures = night.failures;
        wrongData = night.wrongData;
        circumstances = night.circumstances;
        ranksByHost = night.ranksByHost;
        lacksVersions = night.lacksVersions;
        cliffs = night.cliffs;
        choices = night.choices;
    }

    /** Sound nodes, or another network, version or setting, would clear a true fault. And times depend on the size of the buffers. */
    private boolean ranAlike(RunSummary retest) {
        return setup.equals(retest.setup)
                && ranksByHost.equals(retest.ranksByHost)
                && Stream.concat(circumstances.keySet().stream(), retest.circumstances.keySet().stream())
                        .filter(name -> !name.startsWith("label "))
                        .allMatch(name -> Objects.equals(circumstances.get(name), retest.circumstances.get(name)));
    }

    /**
     * This night with the sizes of {@code other}, and the times that its bus bandwidths would mean on that one's ranks.
     * The points keep their order. One without a counterpart has no figures.
     */
    RunSummary asIfOn(RunSummary other) {
        List<PointKey> counterparts = new ArrayList<>(keys);
        double[] shifts = new double[keys.size()];
        Arrays.fill(shifts, Double.NaN);
        for (int i = 0; i < keys.size(); i++) {
            PointKey key = keys.get(i);
            for (int j = 0; j < other.keys.size(); j++) {
                PointKey candidate = other.keys.get(j);
                // Blocks are rounded, so a size depends a little on the number of ranks.
                boolean near = Math.abs(candidate.bytes() - key.bytes()) <= key.bytes() / 20;
                if (near
                        && candidate.series().equals(key.series())
                        && (Double.isNaN(shifts[i]) || candidate.equals(key))) {
                    counterparts.set(i, candidate);
                    double ratio = other.busbwGbS[j] * other.timeUs(j) / (busbwGbS[i] * timeUs(i));
                    shifts[i] = ratio > 0 && Double.isFinite(ratio) ? Math.log(ratio) : Double.NaN;
                }
            }
        }
        return new RunSummary(this, counterparts, shifts);
    }

    private static double[][] shifted(double[][] figures, double[] shifts) {
        return Arrays.stream(figures)
                .map(logs -> IntStream.range(0, logs.length)
                        .mapToDouble(i -> logs[i] + shifts[i])
                        .toArray())
                .toArray(double[][]::new);
    }

    /** Equal for copies of one run, with or without its retests. A run without figures is told by its time. */
    List<Object> identity() {
        double[] times = logs(Metric.TIME);
        return Arrays.asList(
                setup, keys, ranksByHost, ownStartTime, times.length == 0 ? time : DoubleBuffer.wrap(times));
    }

    /** False where either does not say. */
    boolean networkDiffersFrom(RunSummary other) {
        return Stream.of(this, other)
                        .map(night -> night.circumstances.get(RunGroup.NETWORK))
                        .filter(network -> network != null && !network.equals(Network.UNKNOWN.label()))
                        .distinct()
                        .count()
                > 1;
    }

    /** With those that were set aside. */
    public int retestCount() {
        return retests.size() + retestsSetAside;
    }

    /** Of two records of one night: whether this has retests that the other lacks, or else a failure. */
    public boolean tellsMoreThan(RunSummary other) {
        return retestCount() == other.retestCount()
                ? failures.size() > other.failures.size()
                : retestCount() > other.retestCount();
    }

    public SweepArguments arguments() {
        return arguments;
    }

    public Map<String, Long> ranksByHost() {
        return ranksByHost;
    }

    /** Those that {@code --refine} found. They have no part in a verdict. */
    public Map<Series, List<Cliff>> cliffs() {
        return cliffs;
    }

    public Path file() {
        return file;
    }

    public Instant time() {
        return time;
    }

    public Setup setup() {
        return setup;
    }

    /** Curve after curve, each by rising size. The other accessors take an index into this list. */
    public List<PointKey> keys() {
        return keys;
    }

    List<PointKey> timedKeys() {
        if (Robust.count(logs(Metric.TIME)) == keys.size()) {
            return keys;
        }
        return IntStream.range(0, keys.size())
                .filter(point -> !Double.isNaN(logs(Metric.TIME)[point]))
                .mapToObj(keys::get)
                .toList();
    }

    public double timeUs(int point) {
        return Math.exp(logs(Metric.TIME)[point]);
    }

    /** NaN if this night lacks it. */
    public double figure(Metric metric, PointKey key) {
        int point = keys.indexOf(key);
        return point < 0 ? Double.NaN : Math.exp(logs(metric)[point]);
    }

    public boolean isReplay() {
        return calls.length > 0;
    }

    /** 0 for a point that is no row of a replay. */
    long calls(int point) {
        return isReplay() ? calls[point] : 0;
    }

    public double busbwGbS(int point) {
        return busbwGbS[point];
    }

    @SuppressWarnings("EnumOrdinal") // A map for each of ten thousand nights would cost more than its figures.
    double[] logs(Metric metric) {
        return logs[metric.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    List<double[]> retestLogs(Metric metric) {
        return retests.stream().map(retest -> retest[metric.ordinal()]).toList();
    }

    /** A point's logarithm in the first launch, and then in each retest that measured it. */
    double[] launches(Metric metric, int point) {
        double first = logs(metric)[point];
        return retests.isEmpty() || Double.isNaN(first)
                ? new double[] {first}
                : DoubleStream.concat(
                                DoubleStream.of(first),
                                retestLogs(metric).stream().mapToDouble(retest -> retest[point]))
                        .filter(log -> !Double.isNaN(log))
                        .toArray();
    }

    /** As {@link #logs}, but the median of all launches. */
    double[] typicalLogs(Metric metric) {
        return retests.isEmpty()
                ? logs(metric)
                : IntStream.range(0, keys.size())
                        .mapToDouble(point -> Robust.median(launches(metric, point)))
                        .toArray();
    }

    /** In the order of {@code wanted}, with NaN for a point that this night lacks. */
    double[] logs(Metric metric, List<PointKey> wanted) {
        double[] own = logs(metric);
        if (keys.equals(wanted)) {
            return own;
        }
        Map<PointKey, Double> byKey = new HashMap<>();
        for (int i = 0; i < own.length; i++) {
            byKey.put(keys.get(i), own[i]);
        }
        return wanted.stream()
                .mapToDouble(key -> byKey.getOrDefault(key, Double.NaN))
                .toArray();
    }
}
