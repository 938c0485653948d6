package collbench.bench.analysis;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.TransientAlarms.Alarms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Goes through the nights of one set-up in order of time, and judges each by those before it. */
public final class Judge {
    /** For so many nights a verdict says that the baseline has moved by itself. */
    private static final int NIGHTS_TO_RECALL = 10;

    private static final Comparator<SpeedChange> WORST_FIRST =
            Comparator.comparingDouble(SpeedChange::ratio).reversed();

    private final Map<Metric, Baseline> baselines = new EnumMap<>(Metric.class);
    private final ExpectedPoints expected = new ExpectedPoints();
    private final TransientAlarms flukes = new TransientAlarms();
    private final List<RunSummary> firstNights = new ArrayList<>();
    private @Nullable RunSummary lastGood;
    private Remark.@Nullable BaselineRaised raised;
    private int nightsAtRaise;
    private int nights;

    public Judge() {
        for (Metric metric : Metric.values()) {
            baselines.put(metric, new Baseline(metric));
        }
    }

    /** Judges a night without learning from it. */
    public Judgement judge(RunSummary night) {
        Map<Metric, Reading> readings = read(night);
        return judge(alarms(night, readings), readings);
    }

    /** Judges a night, which then is part of the past. A failed run teaches nothing. */
    public Judgement add(RunSummary night) {
        Map<Metric, Reading> readings = read(night);
        Alarms alarms = alarms(night, readings);
        Judgement judgement = judge(alarms, readings);
        if (night.failures.isEmpty()) {
            baselines.forEach((metric, baseline) -> {
                double[] raises = baseline.learn(night, requireNonNull(readings.get(metric)));
                if (metric == Metric.TIME) {
                    noteRaise(night, raises);
                }
            });
            expected.learn(night.timedKeys());
            // After a night in doubt, what changed is told from the night before it.
            boolean inDoubt = judgement.verdict() == CheckStatus.CANNOT_TELL
                    || !judgement.doubts().isEmpty();
            lastGood = judgement.verdict().isBad() || inDoubt ? lastGood : night;
            nights++;
            learnFlukes(alarms);
        }
        return judgement;
    }

    private void noteRaise(RunSummary night, double[] raises) {
        int points = Robust.count(raises);
        if (raised != null && nights - nightsAtRaise >= NIGHTS_TO_RECALL) {
            raised = null;
        }
        if (points > (raised == null ? 0 : raised.points())) {
            raised = new Remark.BaselineRaised(night.time(), points, Math.exp(Robust.median(raises)));
            nightsAtRaise = nights;
        }
    }

    /** The first nights had nothing to be judged by, so they are gone through again once there is. */
    private void learnFlukes(Alarms alarms) {
        if (nights > Noise.LEAST_NIGHTS) {
            flukes.learn(alarms);
            return;
        }
        firstNights.add(alarms.night());
        if (nights == Noise.LEAST_NIGHTS) {
            firstNights.forEach(early -> flukes.learn(alarms(early, read(early))));
        }
    }

    /** Makes this night's times, and its list of points, the norm. */
    public void accept(RunSummary night) {
        baselines.values().forEach(baseline -> baseline.accept(night));
        flukes.accept();
        expected.accept(night.timedKeys());
        lastGood = night;
        raised = null;
    }

    private Map<Metric, Reading> read(RunSummary night) {
        Map<Metric, Reading> readings = new EnumMap<>(Metric.class);
        baselines.forEach((metric, baseline) -> readings.put(metric, baseline.read(night)));
        return readings;
    }

    private Judgement judge(Alarms alarms, Map<Metric, Reading> readings) {
        RunSummary night = alarms.night();
        Reading times = requireNonNull(readings.get(Metric.TIME));
        List<SpeedChange> confirmed = changes(night, readings, Reading::confirmed);
        // A slowdown that comes with another network has a cause, and is no fluke.
        boolean explained = lastGood != null && night.networkDiffersFrom(lastGood);
        List<SpeedChange> findings = new ArrayList<>();
        List<SpeedChange> doubts = new ArrayList<>();
        for (SpeedChange finding : alarms.findings()) {
            boolean certain =
                    explained || confirmed.stream().anyMatch(finding::overlaps) || !flukes.doubts(finding, alarms);
            (certain ? findings : doubts).add(finding);
        }
        findings.addAll(SpeedChange.of(Metric.TIME, night, times.changes(), times.better()));
        List<String> failures = night.failures.isEmpty() ? expected.missing(night) : night.failures;
        VisibleSlowdown visible = timeBaseline()
                .trial(night)
                .visible(Math.log(flukes.wideDoubt()), Math.log(flukes.narrowDoubt(night)))
                .orElse(null);
        double[] ratios = ratios(times);

        CheckStatus verdict = findings.isEmpty() ? CheckStatus.PASS : CheckStatus.IMPROVEMENT;
        if (!failures.isEmpty()) {
            verdict = night.wrongData ? CheckStatus.WRONG_DATA : CheckStatus.FAILED;
        } else if (findings.stream().anyMatch(SpeedChange::isRegression)) {
            verdict = CheckStatus.REGRESSION;
        } else if (visible == null) {
            verdict = CheckStatus.TOO_LITTLE_HISTORY;
        } else if (!visible.isUseful() || 3 * farSlower(ratios) >= Robust.count(ratios)) {
            // The quiet sizes may give a sweep its sensitivity, while the noisy ones hide a gross slowdown.
            verdict = CheckStatus.CANNOT_TELL;
        }
        List<Long> suspects = confirmed.isEmpty()
                ? sizesToRetest(night, point -> readings.values().stream().anyMatch(reading -> reading.open()[point]))
                : List.of();
        return new Judgement(
                night,
                verdict,
                failures,
                findings,
                doubts,
                remarks(alarms, readings),
                nights,
                lastGood,
                ratios,
                visible,
                failures.isEmpty() ? suspects : List.of());
    }

    /**
     * Judges a night on another number of nodes by its bus bandwidths, which depend on that number too: only a slowdown
     * of {@code leastRatio} or more counts, and only at a quarter of the points, since a library picks its algorithm
     * for a size by that number. Without one there is still too little history.
     *
     * @param own the night's judgement by its own set-up
     */
    Judgement judgeByBandwidth(Judgement own, double leastRatio) {
        RunSummary night = own.night();
        Reading times = timeBaseline().read(night.asIfOn(requireNonNull(lastGood)));
        if (Robust.count(times.changes()) == 0) {
            return own;
        }
        double least = Math.max(leastRatio, flukes.wideDoubt());
        double[] ratios = ratios(times);
        boolean[] slow = new boolean[ratios.length];
        int slowPoints = 0;
        boolean settled = false;
        for (int i = 0; i < slow.length; i++) {
            slow[i] = times.worse()[i] && ratios[i] >= least;
            slowPoints += slow[i] ? 1 : 0;
            settled |= slow[i] && times.confirmed()[i];
        }
        List<SpeedChange> findings = 4 * slowPoints < Robust.count(ratios)
                ? List.of()
                : SpeedChange.of(Metric.TIME, night, times.changes(), slow).stream()
                        .sorted(WORST_FIRST)
                        .toList();
        boolean open = !findings.isEmpty() && !settled;
        return new Judgement(
                        night,
                        findings.isEmpty() ? CheckStatus.TOO_LITTLE_HISTORY : CheckStatus.REGRESSION,
                        List.of(),
                        findings,
                        List.of(),
                        own.remarks(),
                        own.earlierNights(),
                        lastGood,
                        ratios,
                        null,
                        sizesToRetest(night, point -> open && times.open()[point]))
                .noting(new Remark.OtherNodeCount(lastGood.setup().nodes(), nights, least));
    }

    boolean hasEnoughHistory() {
        return nights >= Noise.LEAST_NIGHTS;
    }

    private Baseline timeBaseline() {
        return requireNonNull(baselines.get(Metric.TIME));
    }

    private static double[] ratios(Reading reading) {
        return Arrays.stream(reading.changes()).map(Math::exp).toArray();
    }

    static long farSlower(double[] ratios) {
        return Arrays.stream(ratios)
                .filter(ratio -> ratio > VisibleSlowdown.LEAST_USEFUL_RATIO)
                .count();
    }

    /** None after a retest that was set aside, since the same launcher would give another such. */
    private static List<Long> sizesToRetest(RunSummary night, IntPredicate isOpen) {
        return night.retestsSetAside > 0 || night.retestCount() >= RetestRules.MOST ? List.of() : sizes(night, isOpen);
    }

    private static List<Long> sizes(RunSummary night, IntPredicate wanted) {
        return IntStream.range(0, night.keys().size())
                .filter(wanted)
                .mapToObj(point -> night.keys().get(point).bytes())
                .distinct()
                .sorted()
                .toList();
    }

    private List<Remark> remarks(Alarms alarms, Map<Metric, Reading> readings) {
        RunSummary night = alarms.night();
        List<Remark> remarks = new ArrayList<>();
        int judged = Robust.count(requireNonNull(readings.get(Metric.TIME)).changes());
        if (judged > 0 && judged < night.keys().size()) {
            remarks.add(new Remark.Unjudged(night.keys().size() - judged));
        }
        List<Long> retested = sizes(night, point -> night.launches(Metric.TIME, point).length > 1);
        if (!retested.isEmpty()) {
            List<SpeedChange> cleared = changes(night, readings, Reading::alarmed);
            cleared.removeIf(alarms::repeat);
            remarks.add(new Remark.Retested(night.retestCount() - night.retestsSetAside, retested, cleared));
        }
        if (night.retestsSetAside > 0 && night.failures.isEmpty()) {
            remarks.add(new Remark.RetestsSetAside(night.retestsSetAside));
        }
        if (raised != null) {
            remarks.add(raised);
        }
        return remarks;
    }

    private static Alarms alarms(RunSummary night, Map<Metric, Reading> readings) {
        return new Alarms(night, changes(night, readings, Reading::worse));
    }

    /** A slower point has a slower tail too, so a point is named only for the first metric that flags it. */
    private static List<SpeedChange> changes(
            RunSummary night, Map<Metric, Reading> readings, Function<Reading, boolean[]> flags) {
        List<SpeedChange> findings = new ArrayList<>();
        boolean[] named = new boolean[night.keys().size()];
        readings.forEach((metric, reading) -> {
            boolean[] fresh = new boolean[named.length];
            for (int i = 0; i < named.length; i++) {
                fresh[i] = flags.apply(reading)[i] && !named[i];
                named[i] |= fresh[i];
            }
            List<SpeedChange> found = SpeedChange.of(metric, night, reading.changes(), fresh);
            found.sort(WORST_FIRST);
            findings.addAll(found);
        });
        return findings;
    }
}
