package collbench.bench.analysis;

import collbench.bench.analysis.Noise.Stretch;
import java.util.Arrays;

/**
 * The rules by which more launches of one night settle a suspect. All figures are logarithms of ratios to the usual
 * value.
 */
public final class RetestRules {
    /** The label of a retest. Its value is the start time of the night that it belongs to. */
    public static final String LABEL = "retest_of";

    /** After so many, a slowdown that still does not show is within the error of the baseline itself. */
    public static final int MOST = 12;

    /** Any one launch may be the fluke. */
    private static final int LEAST = 2;

    /** Without an alarm, a size must look this much slower to be worth a launch. Quiet systems seldom do. */
    private static final double LEAST_SUSPICION = Math.log(1.08);

    /** A size is given up once it reads less than this share of what all the retests together could prove. */
    private static final double LEAST_PROMISE = 0.35;

    /** The centre of so few launches is as heavy-tailed as one launch. */
    private static final double FEW_LAUNCHES = 3;

    /** So is that of any number, if this share of the noise stays all night. */
    private static final double MUCH_PERSISTENCE = 0.5;

    enum Outcome {
        CLEARED,
        /** Another launch would help. */
        OPEN,
        CONFIRMED
    }

    private RetestRules() {}

    /** For an alarm of the first launch, which stands unless the retests speak against it. */
    static Outcome ofAlarm(Stretch stretch, double alarm, double[] retests, double leastChange) {
        int count = Robust.count(retests);
        if (count < LEAST) {
            return Outcome.OPEN;
        }
        double again = Robust.median(retests);
        double margin = 2 * stretch.absoluteSpread() / Math.sqrt(count);
        double beyondNoise = Math.max(stretch.limit(), 3 * stretch.absoluteSpread());
        double borneOut = Math.max(leastChange, Math.min(alarm / 2, beyondNoise));
        if (again > borneOut) {
            // One wild retest lifts the median of two.
            return Robust.quantile(retests, 0.25) > Math.max(margin, borneOut) ? Outcome.CONFIRMED : Outcome.OPEN;
        }
        return again < alarm - margin ? Outcome.CLEARED : Outcome.OPEN;
    }

    /**
     * For one size that looks slow, though one launch cannot prove it.
     *
     * @param launches the first launch, and then the retests
     * @param persistence see {@link Persistence}
     * @param levelNights how many nights the usual value rests on
     */
    static Outcome ofSuspicion(Stretch size, double[] launches, double persistence, int levelNights) {
        double change = Robust.centre(launches);
        if (change < Math.max(LEAST_SUSPICION, LEAST_PROMISE * limit(size, 1 + MOST, persistence, levelNights))) {
            return Outcome.CLEARED;
        }
        boolean proved = launches.length > LEAST
                && change > limit(size, launches.length, persistence, levelNights)
                && Robust.median(Arrays.copyOfRange(launches, 1, launches.length)) > change / 2;
        return proved ? Outcome.CONFIRMED : Outcome.OPEN;
    }

    /** What stays all night does not average out, and keeps the heavy tails that one launch's limit allows for. */
    private static double limit(Stretch size, int launches, double persistence, int levelNights) {
        double variance = persistence + (1 - persistence) / launches + 1.0 / levelNights;
        double heavySigmas = size.limit() / size.spread();
        double heaviness =
                Math.min(1, Math.pow(persistence / MUCH_PERSISTENCE, 2) + Math.pow(FEW_LAUNCHES / launches, 2));
        double sigmas = size.retestSigmas() + heaviness * (heavySigmas - size.retestSigmas());
        return sigmas * size.absoluteSpread() * Math.sqrt(variance);
    }
}
