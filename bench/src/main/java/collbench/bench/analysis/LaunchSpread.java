package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.CombinatoricsUtils;

/**
 * Evidence from several launches a side. Each range of sizes gets a t statistic from the launches' mean log times.
 *
 * <p>The limit for it is found as Westfall and Young do: the launches are dealt to the sides afresh many times, and the
 * largest statistic of any range is noted. So the limit holds for all sizes together, whether they scatter each on its
 * own or all as one, and whatever the shape of the noise. Where there are too few ways to deal the launches, random
 * rotations take the place of the deals, which is exact for normal noise.
 */
final class LaunchSpread {
    /** A few launches give a poor variance, so each range's is averaged with that of its neighbours. */
    private static final int NEIGHBOURS = 4;

    /** With so many launches, Bonferroni's limit is about as tight, and far cheaper. */
    private static final int MANY_LAUNCHES = 60;

    private static final double NINE_IN_TEN = new NormalDistribution(null, 0, 1).inverseCumulativeProbability(0.9);

    /** Logs print times to 0.01 us, so launches can look more alike than they were. */
    private static final double ROUNDING_US = 0.003;

    private static final double LEAST_DEVIATION = 0.001;

    private final int firstSide;
    private final int launches;
    private final double[] truth;
    private final List<Table> tables = new ArrayList<>();
    private double limit = Double.NaN;

    /** Of the launches in every table, the first {@code firstSide} are one side's. */
    LaunchSpread(int firstSide, int launches) {
        this.firstSide = firstSide;
        this.launches = launches;
        double[] sides = new double[launches];
        Arrays.fill(sides, firstSide, launches, 1);
        truth = contrast(sides);
    }

    /** The second side's time over the first's. It can be read once {@link #calibrate} has run. */
    RatioEvidence add(List<Long> sizes, double[][] logTimesByLaunch) {
        tables.add(new Table(sizes, logTimesByLaunch));
        return tables.getLast();
    }

    void calibrate(double falseAlarms) {
        TDistribution student = new TDistribution(null, launches - 2);
        if (launches >= MANY_LAUNCHES) {
            int ranges =
                    tables.stream().mapToInt(table -> table.candidates().size()).sum();
            limit = student.inverseCumulativeProbability(1 - falseAlarms / 2 / ranges);
            return;
        }
        double[] largest = contrasts(falseAlarms).stream()
                .mapToDouble(contrast -> tables.stream()
                        .mapToDouble(table -> table.largestStatistic(contrast))
                        .max()
                        .orElseThrow())
                .sorted()
                .toArray();
        int above = Math.max(1, (int) (falseAlarms * (largest.length + 1)));
        limit = Math.max(largest[largest.length - above], student.inverseCumulativeProbability(1 - falseAlarms / 2));
    }

    /** Seeded, so that the same files always give the same answer. */
    private List<double[]> contrasts(double falseAlarms) {
        double deals =
                CombinatoricsUtils.binomialCoefficientDouble(launches, firstSide) / (2 * firstSide == launches ? 2 : 1);
        boolean dealing = deals * falseAlarms >= 1;
        Random random = new Random(1);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, launches).boxed().toList());
        List<double[]> contrasts = new ArrayList<>();
        // A deal and its mirror image are one; the true one is what the others are held against.
        Set<Long> dealt = new HashSet<>(Set.of(deal(order)));
        int wanted = Math.clamp(Math.round(20 / falseAlarms), 2000, 10_000);
        while (contrasts.size() < (dealing ? Math.min(wanted, deals - 1) : wanted)) {
            double[] weights = new double[launches];
            if (dealing) {
                Collections.shuffle(order, random);
                if (!dealt.add(deal(order))) {
                    continue;
                }
                order.subList(0, firstSide).forEach(launch -> weights[launch] = 1);
            } else {
                Arrays.setAll(weights, _ -> random.nextGaussian());
            }
            contrasts.add(contrast(weights));
        }
        return contrasts;
    }

    private long deal(List<Integer> order) {
        long bits = order.subList(0, firstSide).stream()
                .mapToLong(launch -> 1L << launch)
                .sum();
        return Math.min(bits, (1L << launches) - 1 - bits);
    }

    /** With sum 0 and length 1, so that it splits a sum of squares into an effect and a residual. */
    private static double[] contrast(double[] weights) {
        return new ArrayRealVector(weights)
                .mapSubtract(StatUtils.mean(weights))
                .unitVector()
                .toArray();
    }

    private final class Table implements RatioEvidence {
        private final List<Long> sizes;
        private final List<Integer> lengths = new ArrayList<>();
        private final double[] leastVariances;
        /** For each launch, the running sum over sizes of its distance from the mean launch. */
        private final double[][] sums;

        private final double[] trueSums;
        private final Map<Integer, double[]> squaresByLength = new HashMap<>();
        private final Map<Integer, double[]> variancesByLength = new HashMap<>();

        Table(List<Long> sizes, double[][] logTimes) {
            this.sizes = sizes;
            sums = new double[launches][sizes.size() + 1];
            leastVariances = new double[sizes.size()];
            for (int size = 0; size < sizes.size(); size++) {
                double mean = 0;
                for (double[] launch : logTimes) {
                    mean += launch[size] / launches;
                }
                for (int launch = 0; launch < launches; launch++) {
                    sums[launch][size + 1] = sums[launch][size] + logTimes[launch][size] - mean;
                }
                leastVariances[size] = Math.pow(Math.max(LEAST_DEVIATION, ROUNDING_US / Math.exp(mean)), 2);
            }
            for (int length = 1; length < sizes.size(); length += length < 3 ? 1 : length) {
                lengths.add(length);
            }
            lengths.add(sizes.size());
            trueSums = project(truth);
        }

        @Override
        public List<Long> sizes() {
            return sizes;
        }

        @Override
        public List<IndexRange> candidates() {
            return lengths.stream()
                    .flatMap(length -> IntStream.rangeClosed(0, sizes.size() - length)
                            .mapToObj(from -> new IndexRange(from, from + length)))
                    .toList();
        }

        @Override
        public Ratio over(IndexRange range) {
            double scale = Math.sqrt(1.0 / firstSide + 1.0 / (launches - firstSide));
            double variance = variancesByLength
                    .computeIfAbsent(range.length(), length -> variances(trueSums, length))[range.from()];
            return new Ratio(
                    scale * mean(trueSums, range.from(), range.length()),
                    limit * Math.max(scale * Math.sqrt(variance), welchError(range)));
        }

        @Override
        public double visible() {
            double margin = over(new IndexRange(0, sizes.size())).margin();
            return Math.max(LEAST_GAP, margin) + NINE_IN_TEN * margin / limit;
        }

        /** Pooling understates the error where the side with fewer launches is the noisier one. */
        private double welchError(IndexRange range) {
            if (2 * firstSide == launches) {
                return 0;
            }
            double[] means = Arrays.stream(sums)
                    .mapToDouble(launch -> mean(launch, range.from(), range.length()))
                    .toArray();
            int secondSide = launches - firstSide;
            return Math.sqrt(StatUtils.variance(means, 0, firstSide) / firstSide
                    + StatUtils.variance(means, firstSide, secondSide) / secondSide);
        }

        double largestStatistic(double[] contrast) {
            double[] projected = project(contrast);
            double largest = 0;
            for (int length : lengths) {
                double[] variances = variances(projected, length);
                for (int from = 0; from < variances.length; from++) {
                    double effect = mean(projected, from, length);
                    largest = Math.max(largest, effect * effect / variances[from]);
                }
            }
            return Math.sqrt(largest);
        }

        private double[] project(double[] contrast) {
            double[] projected = new double[sizes.size() + 1];
            for (int launch = 0; launch < launches; launch++) {
                for (int size = 0; size < projected.length; size++) {
                    projected[size] += contrast[launch] * sums[launch][size];
                }
            }
            return projected;
        }

        /** Of one launch's mean over each range of this length. */
        private double[] variances(double[] projected, int length) {
            double[] squares = squaresByLength.computeIfAbsent(length, this::squares);
            double[] running = new double[squares.length + 1];
            for (int from = 0; from < squares.length; from++) {
                double effect = mean(projected, from, length);
                running[from + 1] = running[from] + (squares[from] - effect * effect) / (launches - 2);
            }
            double[] variances = new double[squares.length];
            for (int from = 0; from < variances.length; from++) {
                int first = Math.max(0, from - NEIGHBOURS);
                double nearby = mean(running, first, Math.min(variances.length, from + NEIGHBOURS + 1) - first);
                variances[from] = Math.max(leastVariances[from], (mean(running, from, 1) + nearby) / 2);
            }
            return variances;
        }

        private double[] squares(int length) {
            double[] squares = new double[sizes.size() - length + 1];
            Arrays.setAll(
                    squares,
                    from -> Arrays.stream(sums)
                            .mapToDouble(launch -> Math.pow(mean(launch, from, length), 2))
                            .sum());
            return squares;
        }

        private static double mean(double[] runningSum, int from, int length) {
            return (runningSum[from + length] - runningSum[from]) / length;
        }
    }
}
