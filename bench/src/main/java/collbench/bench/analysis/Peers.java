package collbench.bench.analysis;

import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.moment.Mean;
import org.apache.commons.math3.stat.descriptive.moment.StandardDeviation;

/** The log times of some launches at one size, and how far from them another launch may lie and still be one of them. */
final class Peers {
    /** Sound nodes differ by a few percent, however well some of them agree. */
    private static final double LEAST_MARGIN = Math.log(1.05);

    /** So many launches show a jump between launches, if the machine makes them. */
    static final int ENOUGH = 5;

    private static final double FAR_DEVIATIONS = 6;
    private static final double FAR_FROM_THREE = Math.log(1.15);

    /** Student's t by the number of peers. A quantile costs far more than all else here. */
    static final class Quantiles {
        /** Past this many, the quantile hardly falls. */
        private static final int MOST = 60;

        private final double falseAlarms;
        private final double[] byCount = new double[MOST + 1];

        Quantiles(double falseAlarms) {
            this.falseAlarms = falseAlarms;
        }

        double of(long peers) {
            int count = (int) Math.min(peers, MOST);
            if (byCount[count] == 0) {
                byCount[count] = new TDistribution(null, count - 1).inverseCumulativeProbability(1 - falseAlarms / 2);
            }
            return byCount[count];
        }
    }

    private final Mean mean = new Mean();
    private final StandardDeviation deviation = new StandardDeviation();
    private final Quantiles quantiles;
    private final double assumed;
    private final boolean mayJump;

    /** @param mayJump whether a few launches that agree may have done so by chance, and so prove nothing */
    Peers(Quantiles quantiles, double assumedRatio, boolean mayJump) {
        this.quantiles = quantiles;
        this.assumed = Math.log(assumedRatio);
        this.mayJump = mayJump;
    }

    void add(double logTime) {
        mean.increment(logTime);
        deviation.increment(logTime);
    }

    long count() {
        return mean.getN();
    }

    boolean couldBeNoise(double logTime) {
        return Math.abs(logTime - mean.getResult()) <= assumed;
    }

    /** The other launch's time over the peers', with their prediction interval. */
    Ratio ratioOf(double logTime) {
        return new Ratio(logTime - mean.getResult(), margin());
    }

    private double margin() {
        if (count() == 1) {
            return assumed;
        }
        double spread = deviation.getResult() * Math.sqrt(1 + 1.0 / count());
        if (mayJump && count() < ENOUGH) {
            return Math.max(assumed, FAR_DEVIATIONS * spread);
        }
        // A few peers give an interval so wide that it would hide what one peer alone lets us see.
        double widest = Math.max(count() == 2 ? assumed : FAR_FROM_THREE, FAR_DEVIATIONS * spread);
        return Math.clamp(quantiles.of(count()) * spread, LEAST_MARGIN, widest);
    }
}
