package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * How far one metric strays from launch to launch, and so how far it must stray to count: for the sweep as a whole, and
 * for every stretch of 1, 2, 3 and 6 adjacent sizes. Each stretch is measured by its own past, so nothing assumes that
 * sizes are independent or equally noisy.
 */
final class Noise {
    static final int LEAST_NIGHTS = 5;

    /** With fewer points, the part that a launch shares cannot be told from the points' own. */
    static final int LEAST_POINTS_TO_SHARE = 8;

    /** The chance of a false alarm that each length of stretch is allowed, were its noise as heavy-tailed as feared. */
    private static final double RISK = 0.008;

    /** The same for retests. It overstates their risk, since a size must also look slow in each round to get the next. */
    private static final double RETEST_RISK = 0.055;

    private static final double WHOLE_SWEEP_RISK = 0.001;
    private static final double WHOLE_SWEEP_LEAST_SIGMAS = 4.5;
    private static final int NEIGHBOURS = 5;
    private static final Map<List<Double>, Double> QUANTILES = new ConcurrentHashMap<>();

    /** {@code tailFreedom} is that of the Student's t that is feared: a mean over more sizes is nearer to normal. */
    private record Length(int sizes, int tailFreedom) {}

    private static final List<Length> LENGTHS =
            List.of(new Length(1, 4), new Length(2, 5), new Length(3, 8), new Length(6, 10));

    /**
     * The points from {@code from} up to {@code to}. All figures are logarithms of ratios.
     *
     * @param relative whether the launch's shared part is taken off first, which it is unless that adds noise
     * @param absoluteSpread the spread with the shared part left in, by which retests go: they measure too few sizes to
     *     tell that part
     * @param limit what one night must exceed, against a level that is known exactly
     * @param lastingLimit the same for a change that has lasted, before it is scaled by the number of nights
     * @param retestSigmas how many of its own spreads the centre of many launches must exceed
     */
    record Stretch(
            int from,
            int to,
            boolean relative,
            double spread,
            double absoluteSpread,
            double limit,
            double lastingLimit,
            double retestSigmas) {}

    final List<PointKey> keys;

    /** The whole sweep's is the last, if it has enough points. */
    final List<Stretch> stretches = new ArrayList<>();

    /** Each point's own spread; NaN for one with too short a past. */
    final double[] pointSpreads;

    private final Metric metric;
    private final double[][] steps;
    private final int[] stepCounts;
    private final double[] sharedSteps;
    private final int points;

    /** {@code nights} are in order of time, each with a value or NaN for every key. */
    Noise(Metric metric, List<PointKey> keys, List<double[]> nights) {
        this.metric = metric;
        this.keys = keys;
        steps = new double[nights.size()][keys.size()];
        stepCounts = new int[keys.size()];
        for (int point = 0; point < keys.size(); point++) {
            double previous = Double.NaN;
            for (int night = 0; night < steps.length; night++) {
                double value = nights.get(night)[point];
                steps[night][point] = value - previous;
                stepCounts[point] += Double.isNaN(value - previous) ? 0 : 1;
                previous = Double.isNaN(value) ? previous : value;
            }
        }
        points = (int) Arrays.stream(stepCounts)
                .filter(count -> count >= LEAST_NIGHTS - 1)
                .count();
        sharedSteps = Arrays.stream(steps).mapToDouble(Robust::median).toArray();
        pointSpreads = new double[keys.size()];
        Arrays.fill(pointSpreads, Double.NaN);
        LENGTHS.forEach(this::addStretches);
        if (points >= LEAST_POINTS_TO_SHARE) {
            stretches.add(wholeSweep());
        }
    }

    /** No other stretch is long enough to be taken for it. */
    boolean isWholeSweep(Stretch stretch) {
        return stretch.to - stretch.from >= LEAST_POINTS_TO_SHARE;
    }

    private Stretch wholeSweep() {
        double spread = Math.max(metric.leastSpread, Robust.spreadOfSteps(sharedSteps));
        double freedom = freedom(Arrays.stream(stepCounts).max().orElseThrow());
        double limit = spread * Math.max(WHOLE_SWEEP_LEAST_SIGMAS, quantile(freedom, WHOLE_SWEEP_RISK));
        return new Stretch(0, keys.size(), false, spread, spread, limit, limit, limit / spread);
    }

    private void addStretches(Length length) {
        int[] starts = IntStream.rangeClosed(0, keys.size() - length.sizes)
                .filter(from -> keys.get(from)
                        .series()
                        .equals(keys.get(from + length.sizes - 1).series()))
                .filter(from -> leastSteps(from, length) >= LEAST_NIGHTS - 1)
                .toArray();
        if (starts.length == 0) {
            return;
        }
        Spreads absolute = new Spreads(starts, length, false);
        Spreads relative = points < LEAST_POINTS_TO_SHARE ? absolute : new Spreads(starts, length, true);
        Spreads[] chosen = new Spreads[starts.length];
        Arrays.setAll(chosen, i -> absolute.spreads[i] < 0.85 * relative.spreads[i] ? absolute : relative);

        double risk = RISK / Math.max(20, points);
        double heavySigmas = quantile(length.tailFreedom, risk) * Math.sqrt(1 - 2.0 / length.tailFreedom);
        for (int i = 0; i < starts.length; i++) {
            double spread = chosen[i].spreads[i];
            double freedom = Math.rint(freedom(leastSteps(starts[i], length)) * chosen[i].borrowing);
            double sigmas = quantile(freedom, risk);
            double limit = spread * Math.max(heavySigmas, sigmas);
            stretches.add(new Stretch(
                    starts[i],
                    starts[i] + length.sizes,
                    chosen[i].relative,
                    spread,
                    absolute.spreads[i],
                    limit,
                    1.25 * sigmas * spread,
                    quantile(freedom, RETEST_RISK / Math.max(20, points))));
            if (length.sizes == 1) {
                pointSpreads[starts[i]] = absolute.spreads[i];
            }
        }
    }

    private int leastSteps(int from, Length length) {
        int least = Integer.MAX_VALUE;
        for (int point = from; point < from + length.sizes; point++) {
            least = Math.min(least, stepCounts[point]);
        }
        return least;
    }

    /** Consecutive steps share a night, so three of them say as much as two independent values. */
    private static double freedom(double stepCount) {
        return stepCount * 2 / 3;
    }

    private static double quantile(double freedom, double risk) {
        return QUANTILES.computeIfAbsent(
                List.of(freedom, risk),
                _ -> -new TDistribution(null, freedom, 1e-3).inverseCumulativeProbability(risk));
    }

    /**
     * The spreads of all stretches of one length. Twenty nights give each only to a fifth, so it is drawn towards those
     * of the neighbouring sizes: upwards always, and downwards as far as the sweep shows neighbours to be alike.
     */
    private final class Spreads {
        final boolean relative;
        final double[] spreads;

        /** By how much the neighbours multiply the degrees of freedom. */
        final double borrowing;

        Spreads(int[] starts, Length length, boolean relative) {
            this.relative = relative;
            double[] own = new double[starts.length];
            Arrays.setAll(own, i -> {
                double spread = Robust.spreadOfSteps(stepsOf(starts[i], length.sizes));
                return Double.isNaN(spread) ? Double.MAX_VALUE : Math.max(metric.leastSpread, spread);
            });
            double[] nearby = new double[starts.length];
            Arrays.setAll(nearby, i -> nearby(starts, own, i));

            double chance = 1 / (2 * freedom(leastSteps(starts[0], length)));
            double seen = 0;
            for (int i = 0; i < own.length; i++) {
                seen += Math.pow(Math.log(own[i] / nearby[i]), 2) / own.length;
            }
            boolean company = starts.length >= NEIGHBOURS;
            double alike = company ? Math.min(1, Math.pow(chance / seen, 2)) : 0;
            double down = Math.exp(-1.5 * Math.sqrt(chance) * alike);
            double up = Math.exp(3 * Math.sqrt(chance));
            spreads = new double[starts.length];
            Arrays.setAll(spreads, i -> Math.clamp(nearby[i], own[i] * down, own[i] * up));
            borrowing = company ? 1.5 + 1.5 * alike : 1;
        }

        private double[] stepsOf(int from, int sizes) {
            double[] means = new double[steps.length];
            for (int night = 0; night < steps.length; night++) {
                for (int point = from; point < from + sizes; point++) {
                    means[night] += steps[night][point] / sizes;
                }
                means[night] -= relative ? sharedSteps[night] : 0;
            }
            return means;
        }

        private double nearby(int[] starts, double[] own, int index) {
            Series series = keys.get(starts[index]).series();
            int from = Math.max(0, index - NEIGHBOURS);
            int to = Math.min(starts.length, index + NEIGHBOURS + 1);
            while (!keys.get(starts[from]).series().equals(series)) {
                from++;
            }
            while (!keys.get(starts[to - 1]).series().equals(series)) {
                to--;
            }
            return Robust.median(Arrays.copyOfRange(own, from, to));
        }
    }
}
