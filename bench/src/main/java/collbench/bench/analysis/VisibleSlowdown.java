package collbench.bench.analysis;

/**
 * The smallest slowdowns that one launch would have shown, in about four nights of five, as ratios of times.
 *
 * @param allSizes of every size together
 * @param oneSize of one size alone, even the noisiest
 */
public record VisibleSlowdown(double allSizes, double oneSize) {
    /** A check that could miss this on all sizes is of no use. */
    static final double LEAST_USEFUL_RATIO = 1.5;

    public boolean isUseful() {
        return allSizes <= LEAST_USEFUL_RATIO;
    }
}
