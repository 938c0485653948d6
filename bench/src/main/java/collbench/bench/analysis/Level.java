package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.List;

/**
 * The usual value of one point. It is fixed by the first sound nights and then stays, so that no slowdown becomes the
 * norm by lasting or by creeping. Only a lasting improvement moves it unasked, after which falling back is a regression.
 */
final class Level {
    static final int NIGHTS = 10;

    /** A night's value, and how much of it the whole launch shared. */
    record Sample(double value, double shared) {}

    private List<Sample> samples = new ArrayList<>();
    private List<Sample> better = new ArrayList<>();
    private double centre = Double.NaN;
    private double ownCentre = Double.NaN;

    double centre() {
        return centre;
    }

    /** Without the launches' shared parts; a night's distance from these, over all points, is its own shared part. */
    double ownCentre() {
        return ownCentre;
    }

    int nights() {
        return samples.size();
    }

    void restartAt(double value) {
        samples.clear();
        better.clear();
        addSound(new Sample(value, 0));
    }

    /** Takes a night on which the point was not flagged. */
    void addSound(Sample sample) {
        if (samples.size() < NIGHTS) {
            samples.add(sample);
            fit();
        }
    }

    /** Takes every night; {@code clearlyBetter} ones count only in an unbroken row. */
    void follow(Sample sample, boolean clearlyBetter) {
        if (!clearlyBetter) {
            better.clear();
            return;
        }
        better.add(sample);
        if (better.size() == NIGHTS) {
            samples = better;
            better = new ArrayList<>();
            fit();
        }
    }

    /**
     * The two parts are fitted apart. Where launches are either fast or slow, one fit would put some sizes' levels on the
     * fast side and others on the slow, and every night would seem to bend the curve.
     */
    private void fit() {
        ownCentre = Robust.centre(samples.stream()
                .mapToDouble(sample -> sample.value - sample.shared)
                .toArray());
        centre = ownCentre
                + Robust.centre(samples.stream().mapToDouble(Sample::shared).toArray());
    }
}
