package collbench.bench.engine.timing;

import java.util.Arrays;

/** Times of batches, kept in order of size. Adding one allocates nothing. */
public final class Samples {
    private static final double PRECISION = 0.02;

    private final long[] sortedNs;
    private int count;

    public Samples(int capacity) {
        sortedNs = new long[capacity];
    }

    public void add(long nanoseconds) {
        int found = Arrays.binarySearch(sortedNs, 0, count, nanoseconds);
        int at = found < 0 ? -found - 1 : found;
        System.arraycopy(sortedNs, at, sortedNs, at + 1, count++ - at);
        sortedNs[at] = nanoseconds;
    }

    public int count() {
        return count;
    }

    public double medianNs() {
        return (sortedNs[(count - 1) / 2] + sortedNs[count / 2]) / 2.0;
    }

    public double meanNs() {
        return Arrays.stream(sortedNs, 0, count).average().orElseThrow();
    }

    public long fastestNs() {
        return sortedNs[0];
    }

    public long slowestNs() {
        return sortedNs[count - 1];
    }

    /** With {@link #highNs}, a 95% interval for the median that assumes no distribution. It takes 6 samples. */
    public long lowNs() {
        return sortedNs[trimmed()];
    }

    public long highNs() {
        return sortedNs[count - 1 - trimmed()];
    }

    public boolean converged() {
        double median = medianNs();
        return count >= BatchPass.FEWEST_BATCHES
                && Math.max((double) highNs() - median, median - (double) lowNs()) <= PRECISION * median;
    }

    /** How many samples lie below the median is binomial; this is its lower 2.5% point. */
    private int trimmed() {
        return Math.max(0, (int) ((count - 1 - 1.96 * Math.sqrt(count)) / 2));
    }
}
