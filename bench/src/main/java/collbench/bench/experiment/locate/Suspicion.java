package collbench.bench.experiment.locate;

import collbench.core.Sizes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** That a pair, or one end of several pairs, is slow at one size; and what the retests have said of it so far. */
final class Suspicion {
    private static final int RETESTS = 5;

    final int localRank;
    final int size;

    private final int needed;
    private final List<Double> slowdowns = new ArrayList<>();
    private int slow;

    private Suspicion(int localRank, int size, int needed) {
        this.localRank = localRank;
        this.size = size;
        this.needed = needed;
    }

    /** Many pairs have spoken against it already, so most of the retests are enough. */
    static Suspicion ofEnd(int localRank, int size) {
        return new Suspicion(localRank, size, 3);
    }

    /** Of thousands of pairs a few look slow by chance, so nearly all the retests must agree. */
    static Suspicion ofPair(int localRank, int size) {
        return new Suspicion(localRank, size, 4);
    }

    /** Whether so many slow pairs point to the end that they have in common. Two slow partners of three do not. */
    static boolean pointsToEnd(long slowPairs, long pairs) {
        return 3 * slowPairs > 2 * pairs;
    }

    boolean open() {
        return !confirmed() && slowdowns.size() - slow <= RETESTS - needed;
    }

    boolean confirmed() {
        return slow >= needed;
    }

    void retested(double slowdown, double limit) {
        if (open()) {
            slowdowns.add(slowdown);
            slow += slowdown > limit ? 1 : 0;
        }
    }

    double slowdown() {
        return PairBaseline.quantile(slowdowns.stream().mapToDouble(Double::doubleValue), 0.5);
    }

    /** The one with the largest slowdown. */
    static Suspicion worst(Collection<Suspicion> confirmed) {
        return Collections.max(confirmed, Comparator.comparingDouble(Suspicion::slowdown));
    }

    /** Such as "at 4 MiB 1.25 times the typical time (21.5 GB/s against 26.9), slow in 3 of 3 retests". */
    String evidence(long bytes, double typicalUs) {
        double timeUs = slowdown() * typicalUs;
        String figures = size == 0
                ? String.format(Locale.ROOT, "%.1f us against %.1f", timeUs, typicalUs)
                : String.format(
                        Locale.ROOT,
                        "%.3g GB/s against %.3g",
                        (double) bytes / timeUs / 1e3,
                        (double) bytes / typicalUs / 1e3);
        return String.format(
                Locale.ROOT,
                "%.2f times the typical time at %s (%s), slow in %d of %d retests",
                slowdown(),
                Sizes.format(bytes),
                figures,
                slow,
                slowdowns.size());
    }
}
