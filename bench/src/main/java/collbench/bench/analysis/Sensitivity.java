package collbench.bench.analysis;

import java.util.EnumSet;
import java.util.Set;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * What a comparison could have seen.
 *
 * @param visible a ratio that would have shown nine times in ten, had it held at all sizes of any one series
 * @param launches the fewest that a side had
 * @param assumed the limits that stood in for a spread that was not measured
 */
public record Sensitivity(double visible, int launches, Set<LaunchNoise> assumed) {
    /** "No difference" is of no use if it would hold for a larger one. */
    public static final double USEFUL = 1.2;

    /** The fewest launches a side that need no assumption about their noise. */
    public static final int ENOUGH_LAUNCHES = Peers.ENOUGH;

    public boolean isUseful() {
        return assumed.isEmpty() && visible <= USEFUL;
    }

    /** A side, to bring {@link #visible} down to {@link #USEFUL}; or to measure the noise, where it is not known. */
    public int launchesNeeded() {
        if (launches < 2) {
            return ENOUGH_LAUNCHES;
        }
        // An error falls with the root of the count, and the limit that it is multiplied by falls towards the normal
        // one.
        double deviation = Math.log(Math.min(visible, Double.MAX_VALUE)) / quantile(launches) * Math.sqrt(launches);
        int needed = launches + 1;
        while (quantile(needed) * deviation / Math.sqrt(needed) > Math.log(USEFUL)) {
            needed += Math.ceilDiv(needed, 10);
        }
        return needed;
    }

    private static double quantile(int launches) {
        return new TDistribution(null, 2 * launches - 2).inverseCumulativeProbability(0.995);
    }

    Sensitivity and(Sensitivity other) {
        Set<LaunchNoise> both = EnumSet.noneOf(LaunchNoise.class);
        both.addAll(assumed);
        both.addAll(other.assumed);
        return new Sensitivity(Math.max(visible, other.visible), Math.min(launches, other.launches), both);
    }
}
