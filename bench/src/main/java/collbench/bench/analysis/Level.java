package collbench.bench.analysis;

import java.util.Arrays;

/**
 * The usual value of one point. It is fixed by the first sound nights and then stays, so that no slowdown becomes the
 * norm by lasting or by creeping. Only a lasting improvement moves it unasked, after which falling back is a regression.
 */
final class Level {
    static final int NIGHTS = 10;

    private double[] values = {};
    private double[] betterValues = {};
    private double centre = Double.NaN;

    double centre() {
        return centre;
    }

    int nights() {
        return values.length;
    }

    void restartAt(double value) {
        set(new double[] {value});
        betterValues = new double[0];
    }

    /** Takes a night on which the point was not flagged. */
    void addSound(double value) {
        if (values.length < NIGHTS) {
            set(appended(values, value));
        }
    }

    /** Takes every night; {@code clearlyBetter} ones count only in an unbroken row. */
    void follow(double value, boolean clearlyBetter) {
        if (clearlyBetter) {
            betterValues = appended(betterValues, value);
        }
        if (betterValues.length == NIGHTS) {
            set(betterValues);
        }
        if (betterValues.length == NIGHTS || (!clearlyBetter && betterValues.length > 0)) {
            betterValues = new double[0];
        }
    }

    private void set(double[] newValues) {
        values = newValues;
        centre = Robust.centre(newValues);
    }

    private static double[] appended(double[] values, double value) {
        double[] longer = Arrays.copyOf(values, values.length + 1);
        longer[values.length] = value;
        return longer;
    }
}
