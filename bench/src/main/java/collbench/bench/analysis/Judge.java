package collbench.bench.analysis;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Baseline.Reading;
import collbench.bench.analysis.TransientAlarms.Alarms;
import collbench.bench.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Goes through the nights of one set-up in order of time, and judges each by those before it. */
public final class Judge {
    /** A point that so many nights in a row have measured is missed from then on, until a run without it is accepted. */
    private static final int NIGHTS_TO_BE_EXPECTED = 3;

    private final Map<Metric, Baseline> baselines = new EnumMap<>(Metric.class);
    private final Set<PointKey> expected = new LinkedHashSet<>();
    private final Deque<List<PointKey>> lastLayouts = new ArrayDeque<>();
    private final TransientAlarms flukes = new TransientAlarms();
    private final List<RunSummary> firstNights = new ArrayList<>();
    private @Nullable RunSummary lastGood;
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
            baselines.forEach((metric, baseline) -> baseline.learn(night, requireNonNull(readings.get(metric))));
            expectFrom(night.timedKeys());
            // After a night in doubt, what changed is told from the night before it.
            lastGood = judgement.verdict().isBad() || !judgement.doubts().isEmpty() ? lastGood : night;
            nights++;
            learnFlukes(alarms);
        }
        return judgement;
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

    private void expectFrom(List<PointKey> layout) {
        lastLayouts.add(layout);
        if (lastLayouts.size() == NIGHTS_TO_BE_EXPECTED) {
            List<PointKey> common = new ArrayList<>(layout);
            for (List<PointKey> earlier : lastLayouts) {
                if (!earlier.equals(layout)) {
                    common.retainAll(new HashSet<>(earlier));
                }
            }
            expected.addAll(common);
            lastLayouts.remove();
        }
    }

    /** Makes this night's times, and its list of points, the norm. */
    public void accept(RunSummary night) {
        baselines.values().forEach(baseline -> baseline.accept(night));
        flukes.accept();
        lastLayouts.clear();
        expected.clear();
        expected.addAll(night.timedKeys());
        lastGood = night;
    }

    private Map<Metric, Reading> read(RunSummary night) {
        Map<Metric, Reading> readings = new EnumMap<>(Metric.class);
        baselines.forEach((metric, baseline) -> readings.put(metric, baseline.read(night)));
        return readings;
    }

    private Judgement judge(Alarms alarms, Map<Metric, Reading> readings) {
        RunSummary night = alarms.night();
        Reading times = requireNonNull(readings.get(Metric.TIME));
        List<SpeedChange> findings = new ArrayList<>();
        List<SpeedChange> doubts = new ArrayList<>();
        alarms.findings().forEach(finding -> (flukes.doubts(finding, alarms) ? doubts : findings).add(finding));
        findings.addAll(SpeedChange.of(Metric.TIME, night, times.changes(), times.better()));
        List<String> failures = night.failures.isEmpty() ? missing(night) : night.failures;
        int unjudged = times.changes().length - Robust.count(times.changes());

        CheckStatus verdict = findings.isEmpty() ? CheckStatus.PASS : CheckStatus.IMPROVEMENT;
        if (!failures.isEmpty()) {
            verdict = night.wrongData ? CheckStatus.WRONG_DATA : CheckStatus.FAILED;
        } else if (findings.stream().anyMatch(SpeedChange::isRegression)) {
            verdict = CheckStatus.REGRESSION;
        } else if (unjudged == times.changes().length) {
            verdict = CheckStatus.TOO_LITTLE_HISTORY;
        }
        List<String> notes = unjudged > 0 && unjudged < times.changes().length
                ? List.of("not judged: " + Words.count(unjudged, "point") + " that fewer than " + Noise.LEAST_NIGHTS
                        + " earlier runs have measured")
                : List.of();
        double[] ratios = Arrays.stream(times.changes()).map(Math::exp).toArray();
        return new Judgement(night, verdict, failures, findings, doubts, notes, nights, lastGood, ratios);
    }

    /** A slower point has a slower tail too, so a point is named only for the first metric that flags it. */
    private static Alarms alarms(RunSummary night, Map<Metric, Reading> readings) {
        List<SpeedChange> findings = new ArrayList<>();
        boolean[] named = new boolean[night.keys().size()];
        readings.forEach((metric, reading) -> {
            boolean[] fresh = new boolean[named.length];
            for (int i = 0; i < named.length; i++) {
                fresh[i] = reading.worse()[i] && !named[i];
                named[i] |= fresh[i];
            }
            List<SpeedChange> found = SpeedChange.of(metric, night, reading.changes(), fresh);
            found.sort((first, second) -> Double.compare(second.ratio(), first.ratio()));
            findings.addAll(found);
        });
        return new Alarms(night, findings);
    }

    private List<String> missing(RunSummary night) {
        Set<PointKey> present = new HashSet<>(night.timedKeys());
        if (present.containsAll(expected)) {
            return List.of();
        }
        Map<Series, TreeSet<Long>> missing = new LinkedHashMap<>();
        expected.stream()
                .filter(key -> !present.contains(key))
                .forEach(key -> missing.computeIfAbsent(key.series(), _ -> new TreeSet<>())
                        .add(key.bytes()));
        List<String> failures = new ArrayList<>();
        missing.forEach((series, sizes) -> failures.add("missing: " + series.collective() + " "
                + Words.sizes(sizes.first(), sizes.last()) + " (" + series.detail() + "), "
                + Words.count(sizes.size(), "point") + " that earlier runs have"));
        return failures;
    }
}
