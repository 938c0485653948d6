package collbench.bench.analysis;

import collbench.bench.analysis.Noise.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the nights so far say of one metric, and the test of the next night against that. */
final class Baseline {
    private static final int NOISE_NIGHTS = 40;
    private static final int LASTING_NIGHTS = 5;
    private static final double LEAST_LASTING_CHANGE = Math.log(1.05);

    /** Every size of a stretch must show this much of its mean change, or one wild size would pass for several. */
    private static final double LEAST_SHARE = 0.4;

    /**
     * For each of a night's points: the logarithm of its ratio to its level, NaN where it could not be judged, and
     * whether it is part of a change.
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Reading(double[] changes, boolean[] worse, boolean[] better) {}

    private final Metric metric;
    private final Map<PointKey, Level> levels = new HashMap<>();
    private final List<RunSummary> recent = new ArrayList<>();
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
        Trial trial = new Trial(night, noiseFor(night.keys()));
        return new Reading(
                trial.changes,
                trial.flagged(1),
                metric == Metric.TIME ? trial.flagged(-1) : new boolean[trial.changes.length]);
    }

    /** {@code reading} is what {@link #read} gave for this night. */
    void learn(RunSummary night, Reading reading) {
        double[] values = night.logs(metric);
        double[] spreads = noiseFor(night.keys()).pointSpreads;
        double[] distances = new double[values.length];
        Arrays.setAll(distances, i -> values[i] - fittedLevels.get(i).ownCentre());
        double shared = Robust.count(distances) < Noise.LEAST_POINTS_TO_SHARE ? 0 : Robust.median(distances);
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                Level level = fittedLevels.get(i);
                Level.Sample sample = new Level.Sample(values[i], shared);
                if (!reading.worse[i] && !reading.better[i]) {
                    level.addSound(sample);
                }
                level.follow(sample, -reading.changes[i] > Math.max(metric.leastChange, 2 * spreads[i]));
            }
        }
        recent.add(night);
        if (recent.size() > NOISE_NIGHTS) {
            recent.removeFirst();
        }
        nights++;
    }

    /** Starts the levels afresh from this night. The noise stays as it was. */
    void accept(RunSummary night) {
        double[] values = night.logs(metric);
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

    /** One night's changes, and the median of them, which is the part that the whole launch shares. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Changes(double[] each, double shared) {
        Changes(double[] each) {
            this(each, Robust.median(each));
        }
    }

    private final class Trial {
        private final Noise fit;
        private final double[] centres;
        private final int[] levelNights;
        private final double[] changes;
        private final Changes tonight;
        private final List<Changes> lately = new ArrayList<>();

        Trial(RunSummary night, Noise fit) {
            this.fit = fit;
            centres = new double[fit.keys.size()];
            levelNights = new int[centres.length];
            for (int i = 0; i < centres.length; i++) {
                Level level = fittedLevels.get(i);
                centres[i] = Double.isNaN(fit.pointSpreads[i]) ? Double.NaN : level.centre();
                levelNights[i] = Double.isNaN(centres[i]) ? Level.NIGHTS : level.nights();
            }
            changes = changesOf(night);
            tonight = new Changes(changes);
        }

        private double[] changesOf(RunSummary night) {
            double[] values = night.logs(metric, fit.keys);
            double[] result = new double[values.length];
            Arrays.setAll(result, i -> values[i] - centres[i]);
            return result;
        }

        /** {@code sign} is 1 to look for slower points, and -1 for faster ones. */
        boolean[] flagged(int sign) {
            boolean[] flagged = new boolean[changes.length];
            for (Stretch stretch : fit.stretches) {
                if (strays(stretch, sign) && isEven(stretch, sign)) {
                    Arrays.fill(flagged, stretch.from(), stretch.to(), true);
                }
            }
            fitEdges(flagged, sign);
            if (fit.wholeSweep != null && strays(fit.wholeSweep, sign)) {
                for (int i = 0; i < changes.length; i++) {
                    double before = adjacent(i - 1, i) ? changes[i - 1] : tonight.shared;
                    double after = adjacent(i, i + 1) ? changes[i + 1] : tonight.shared;
                    flagged[i] |= !Double.isNaN(changes[i])
                            && Robust.median(new double[] {before, changes[i], after}) / tonight.shared > LEAST_SHARE;
                }
            }
            return flagged;
        }

        private boolean strays(Stretch stretch, int sign) {
            double change = sign * changeOf(stretch, tonight);
            double absolute = change + (stretch.relative() ? sign * tonight.shared : 0);
            double least = stretch.to() - stretch.from() == 1 ? metric.leastChangeOfOneSize : metric.leastChange;
            // Standing still while the rest of the sweep moves the other way is no change.
            if (!(change > 2 * stretch.spread() && absolute > Math.max(least, change / 2))) {
                return false;
            }
            // Where launches differ widely, sizes do not all follow alike; and a time that is common here is no news.
            if (!fit.isWholeSweep(stretch) && absolute < fit.pointSpreads[stretch.from()]) {
                return false;
            }
            double levelVariance = 1.1
                    / Arrays.stream(levelNights, stretch.from(), stretch.to())
                            .min()
                            .orElseThrow();
            if (change > stretch.limit() * Math.sqrt(1 + levelVariance)) {
                return true;
            }
            if (sign < 0 || metric != Metric.TIME || nights - nightsAtAcceptance < LASTING_NIGHTS) {
                return false;
            }
            // A change too small for one night to prove is proved by lasting, but only while tonight still shows it.
            double lasting = Robust.median(lately().stream()
                    .mapToDouble(night -> changeOf(stretch, night))
                    .toArray());
            return absolute > LEAST_LASTING_CHANGE
                    && change > lasting * 0.6
                    && lasting > stretch.lastingLimit() * Math.sqrt(1.4 / LASTING_NIGHTS + levelVariance);
        }

        private List<Changes> lately() {
            if (lately.isEmpty()) {
                recent.subList(recent.size() - (LASTING_NIGHTS - 1), recent.size())
                        .forEach(night -> lately.add(new Changes(changesOf(night))));
                lately.add(tonight);
            }
            return lately;
        }

        private double changeOf(Stretch stretch, Changes night) {
            if (fit.isWholeSweep(stretch)) {
                return night.shared;
            }
            double sum = 0;
            for (int i = stretch.from(); i < stretch.to(); i++) {
                sum += night.each[i];
            }
            return sum / (stretch.to() - stretch.from()) - (stretch.relative() ? night.shared : 0);
        }

        private boolean isEven(Stretch stretch, int sign) {
            double least = LEAST_SHARE * sign * changeOf(stretch, tonight);
            double shared = stretch.relative() ? tonight.shared : 0;
            return Arrays.stream(changes, stretch.from(), stretch.to())
                    .allMatch(change -> sign * (change - shared) > least);
        }

        /** Stretches have fixed lengths; a finding should end where the change does. */
        private void fitEdges(boolean[] flagged, int sign) {
            int from = 0;
            while (from < flagged.length) {
                int to = from + 1;
                if (flagged[from]) {
                    while (adjacent(to - 1, to) && flagged[to]) {
                        to++;
                    }
                    double half = sign * Robust.median(Arrays.copyOfRange(changes, from, to)) / 2;
                    for (int i = from; i < to - 1 && sign * changes[i] < Math.min(half, 3 * fit.pointSpreads[i]); i++) {
                        flagged[i] = false;
                    }
                    for (int i = to - 1; i > from && sign * changes[i] < Math.min(half, 3 * fit.pointSpreads[i]); i--) {
                        flagged[i] = false;
                    }
                    for (int i = from; flagged[i] && adjacent(i - 1, i) && joins(i - 1, half, sign); i--) {
                        flagged[i - 1] = true;
                    }
                    while (flagged[to - 1] && adjacent(to - 1, to) && joins(to, half, sign)) {
                        flagged[to++] = true;
                    }
                }
                from = to;
            }
        }

        private boolean joins(int point, double half, int sign) {
            return sign * changes[point] > Math.max(half, 2.5 * fit.pointSpreads[point]);
        }

        private boolean adjacent(int first, int second) {
            return first >= 0
                    && second < changes.length
                    && fit.keys.get(first).series().equals(fit.keys.get(second).series());
        }
    }
}
