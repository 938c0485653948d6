package collbench.core.result;

import org.jspecify.annotations.Nullable;

/**
 * The batches behind a point's time. Times are per operation.
 *
 * @param operations in each batch
 * @param repeats batches, and single operations of the tails, that were timed again because the JVM disturbed them
 * @param lowUs with {@code highUs}, the 95% confidence interval of the median; null for a single batch
 * @param converged whether that interval is within 2% of the median
 */
public record Batches(
        long operations,
        int count,
        int repeats,
        @Nullable Double lowUs,
        @Nullable Double highUs,
        boolean converged,
        double meanUs,
        double slowestUs) {
    /** A mean this far above the median is the mark of a fabric that stalls now and then. */
    public static final double STALL_RATIO = 1.5;
}
