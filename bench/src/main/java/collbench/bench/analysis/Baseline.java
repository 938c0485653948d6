package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the nights so far say of one metric, and the test of the next night against that. */
final class Baseline {
    private static final int NOISE_NIGHTS = 40;

    private final Metric metric;
    private final Map<PointKey, Level> levels = new HashMap<>();
    private final List<RunSummary> recent = new ArrayList<>();
    private final List<Persistence> persistence = new ArrayList<>();
    private @Nullable Noise noise;

    /** The levels of the noise's points, in their order. */
    private List<Level> fittedLevels = List.of();

    private int nights;
    private int nightsAtFit;
    private int nightsAtAcceptance;

    Baseline(Metric metric) {
        this.metric = metric;
    }

    Reading read(RunSummary night) {
        return trial(night).read(Persistence.sum(persistence));
    }

    Trial trial(RunSummary night) {
        Noise fit = noiseFor(night.keys());
        boolean canLast = metric == Metric.TIME && nights - nightsAtAcceptance >= Trial.LASTING_NIGHTS;
        int before = canLast ? Trial.LASTING_NIGHTS - 1 : 0;
        return new Trial(metric, night, fit, fittedLevels, recent.subList(recent.size() - before, recent.size()));
    }

    /**
     * Only the first launch teaches the levels and the noise, since retests are of what happened to look slow.
     *
     * @param reading what {@link #read} gave for this night
     * @return for each point, what {@link Level#follow} does
     */
    double[] learn(RunSummary night, Reading reading) {
        double[] values = night.logs(metric);
        double[] spreads = noiseFor(night.keys()).pointSpreads;
        double[] distances = new double[values.length];
        Arrays.setAll(distances, i -> values[i] - fittedLevels.get(i).ownCentre());
        double shared = Robust.count(distances) < Noise.LEAST_POINTS_TO_SHARE ? 0 : Robust.median(distances);
        double[] raised = new double[values.length];
        Arrays.fill(raised, Double.NaN);
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                Level level = fittedLevels.get(i);
                Level.Sample sample = new Level.Sample(values[i], shared);
                if (!reading.alarmed()[i] && !reading.worse()[i] && !reading.better()[i]) {
                    level.addSound(sample);
                }
                raised[i] = level.follow(sample, Math.max(metric.leastChange, 2 * spreads[i]));
            }
        }
        recent.add(night);
        persistence.add(reading.persistence());
        if (recent.size() > NOISE_NIGHTS) {
            recent.removeFirst();
            persistence.removeFirst();
        }
        nights++;
        return raised;
    }

    /** Starts the levels afresh from this night. The noise stays as it was. */
    void accept(RunSummary night) {
        double[] values = night.typicalLogs(metric);
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                levelOf(night.keys().get(i)).restartAt(values[i]);
            }
        }
        nightsAtAcceptance = nights;
    }

    private Level levelOf(PointKey key) {
        return levels.computeIfAbsent(key, _ -> new Level());
    }

    /** Fitting is the costly part, and in a long history one more night changes it little. */
    private Noise noiseFor(List<PointKey> keys) {
        int nightsPerFit = Math.clamp((nights - 20) / 3, 1, NOISE_NIGHTS);
        if (noise == null || nights - nightsAtFit >= nightsPerFit || !keys.equals(noise.keys)) {
            noise = new Noise(
                    metric,
                    keys,
                    recent.stream().map(night -> night.logs(metric, keys)).toList());
            fittedLevels = keys.stream().map(this::levelOf).toList();
            nightsAtFit = nights;
        }
        return noise;
    }
}
