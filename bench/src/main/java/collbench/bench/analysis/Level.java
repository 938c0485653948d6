package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.List;

/**
 * The usual value of one point. It is fixed by the first sound nights and then stays, so that no slowdown becomes the
 * norm by lasting or by creeping. Only a lasting improvement moves it unasked, after which falling back is a regression.
 */
final class Level {
    static final int NIGHTS = 10;

    /** Many launches are more precise than ten nights, so retests are held against more. */
    private static final int PRECISE_NIGHTS = 30;

    /** A night's value, and how much of it the whole launch shared. */
    record Sample(double value, double shared) {}

    private final List<Sample> samples = new ArrayList<>();
    private final List<Sample> latest = new ArrayList<>();
    private double centre = Double.NaN;
    private double ownCentre = Double.NaN;
    private double preciseCentre = Double.NaN;

    double centre() {
        return centre;
    }

    /** Without the launches' shared parts; a night's distance from these, over all points, is its own shared part. */
    double ownCentre() {
        return ownCentre;
    }

    int nights() {
        return Math.min(NIGHTS, samples.size());
    }

    /** From {@link #preciseNights} nights. */
    double preciseCentre() {
        if (Double.isNaN(preciseCentre)) {
            preciseCentre =
                    Robust.centre(samples.stream().mapToDouble(Sample::value).toArray());
        }
        return preciseCentre;
    }

    int preciseNights() {
        return samples.size();
    }

    void restartAt(double value) {
        restartAt(List.of(new Sample(value, 0)));
    }

    private void restartAt(List<Sample> first) {
        samples.clear();
        first.forEach(this::addSound);
        latest.clear();
    }

    /** Takes a night on which the point was not flagged. */
    void addSound(Sample sample) {
        if (samples.size() < PRECISE_NIGHTS) {
            samples.add(sample);
            preciseCentre = Double.NaN;
            if (samples.size() <= NIGHTS) {
                fit();
            }
        }
    }

    /**
     * Takes every night. An unbroken row of nights that are better by {@code margin} becomes the level once it is as long
     * as the level's own: a history may have begun on a broken system.
     *
     * @return by how much the nights that were given up were slower, or NaN if the level stays
     */
    double follow(Sample sample, double margin) {
        latest.add(sample);
        if (latest.size() > NIGHTS) {
            latest.removeFirst();
        }
        int from = latest.size();
        while (from > 0 && centre - latest.get(from - 1).value > margin) {
            from--;
        }
        List<Sample> better = latest.subList(from, latest.size());
        if (better.size() < Noise.LEAST_NIGHTS) {
            return Double.NaN;
        }
        double[] worse = samples.subList(0, nights()).stream()
                .filter(old -> !better.contains(old))
                .mapToDouble(Sample::value)
                .toArray();
        if (better.size() < worse.length) {
            return Double.NaN;
        }
        restartAt(better);
        return Robust.median(worse) - centre;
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
