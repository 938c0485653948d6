package collbench.bench.experiment.locate;

import collbench.bench.text.SurveyWords;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** That a pair, or a part that several pairs share, is slow at one size; and what the retests have said of it so far. */
final class Suspicion {
    static final int MOST_RETESTS = 6;

    final int localRank;
    final int size;

    private final int needed;
    private final int outOf;
    private final List<Double> slowdowns = new ArrayList<>();
    private int slow;
    private double typicalUs;

    private Suspicion(int localRank, int size, int needed, int outOf) {
        this.localRank = localRank;
        this.size = size;
        this.needed = needed;
        this.outOf = outOf;
    }

    /** Many pairs have spoken against it already, so half of the retests are enough. */
    static Suspicion ofShared(int localRank, int size) {
        return new Suspicion(localRank, size, 3, MOST_RETESTS);
    }

    /** Of thousands of pairs a few look slow by chance, so nearly all the retests must agree. */
    static Suspicion ofPair(int localRank, int size) {
        return new Suspicion(localRank, size, 4, 5);
    }

    /** Whether so many slow pairs point to the end that they have in common. Two slow partners of three do not. */
    static boolean pointsToEnd(long slowPairs, long pairs) {
        return 3 * slowPairs > 2 * pairs;
    }

    boolean open() {
        return !confirmed() && slowdowns.size() - slow <= outOf - needed;
    }

    boolean confirmed() {
        return slow >= needed;
    }

    int retests() {
        return slowdowns.size();
    }

    void retested(double slowdown, double limit, double typicalUs) {
        if (open()) {
            this.typicalUs = typicalUs;
            slowdowns.add(slowdown);
            slow += slowdown > limit ? 1 : 0;
        }
    }

    /** The median, or the higher of the middle two, so that it is that of a retest that was slow. */
    double slowdown() {
        return slowdowns.stream().sorted().toList().get(slowdowns.size() / 2);
    }

    /** The one with the largest slowdown. */
    static Suspicion worst(Collection<Suspicion> confirmed) {
        return Collections.max(confirmed, Comparator.comparingDouble(Suspicion::slowdown));
    }

    /** Such as "1.25 times the typical time at 4 MiB (21.5 GB/s against 26.9), slow in 3 of 3 retests". */
    String evidence(long bytes) {
        return SurveyWords.slower(slowdown() * typicalUs, typicalUs, "the typical time", bytes, size == 0)
                + ", slow in " + slow + " of " + retests() + " retests";
    }
}
