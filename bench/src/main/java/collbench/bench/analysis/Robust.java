package collbench.bench.analysis;

import java.util.Arrays;

/** Estimates that a few wild nights do not move. NaN stands for a missing value, and is passed over. */
public final class Robust {
    /** A step this many times the ordinary one is no noise, but a change of level or an outlier night. */
    private static final double WILD = 5;

    private Robust() {}

    static int count(double[] values) {
        int count = 0;
        for (double value : values) {
            count += Double.isNaN(value) ? 0 : 1;
        }
        return count;
    }

    public static double median(double[] values) {
        return quantile(values, 0.5);
    }

    /** NaN if there are no values. */
    public static double quantile(double[] values, double share) {
        double[] sorted = sorted(values);
        if (sorted.length == 0) {
            return Double.NaN;
        }
        double position = share * (sorted.length - 1);
        double below = sorted[(int) position];
        return below + (position - Math.floor(position)) * (sorted[(int) Math.ceil(position)] - below);
    }

    /** The Hodges-Lehmann estimate: nearly as precise as the mean, and unmoved by a quarter of the values. */
    static double centre(double[] values) {
        double[] means = new double[values.length * (values.length + 1) / 2];
        int pair = 0;
        for (int i = 0; i < values.length; i++) {
            for (int j = i; j < values.length; j++) {
                means[pair++] = (values[i] + values[j]) / 2;
            }
        }
        return median(means);
    }

    /**
     * One night's standard deviation, from the steps between consecutive nights. A lasting change is one wild step, and
     * a creep adds next to nothing to each, so neither widens the spread that it is then judged by. Up to a third of the
     * steps may be left out as wild; what happens more often than that is this system's noise.
     */
    static double spreadOfSteps(double[] steps) {
        double[] sizes = new double[steps.length];
        Arrays.setAll(sizes, i -> Math.abs(steps[i]));
        double[] sorted = sorted(sizes);
        int count = sorted.length;
        if (count == 0) {
            return Double.NaN;
        }
        int spare = Math.min(count / 2, Math.max(4, count / 3));
        double limit = WILD * sorted[count - 1 - spare];
        double squares = 0;
        int kept = 0;
        while (kept < count && sorted[kept] <= limit) {
            squares += sorted[kept] * sorted[kept];
            kept++;
        }
        return Math.sqrt(squares / kept / 2);
    }

    private static double[] sorted(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        int length = sorted.length;
        while (length > 0 && Double.isNaN(sorted[length - 1])) {
            length--;
        }
        return length == sorted.length ? sorted : Arrays.copyOf(sorted, length);
    }
}
