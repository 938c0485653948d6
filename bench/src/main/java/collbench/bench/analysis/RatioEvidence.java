package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What is known of the ratio between two curves, over sizes that both have. */
interface RatioEvidence {
    /** A smaller gap is not worth a word, however sure it is. */
    double LEAST_GAP = Math.log(1.03);

    List<Long> sizes();

    Ratio over(IndexRange range);

    /** Where a gap may be found. The margins allow for looking at all of these. */
    List<IndexRange> candidates();

    /** The logarithm of a gap over all sizes that would have been found nine times in ten. */
    double visible();

    default Ratio at(int size) {
        return over(new IndexRange(size, size + 1));
    }

    /** The gaps, none of which overlap. The one that is surely largest claims its sizes first. */
    default List<IndexRange> gaps() {
        boolean[] claimed = new boolean[sizes().size()];
        List<IndexRange> gaps = new ArrayList<>();
        List<IndexRange> clear = candidates().stream()
                .filter(this::isClear)
                .sorted(Comparator.comparingDouble(range -> -over(range).certain()))
                .toList();
        for (IndexRange seed : clear) {
            if (IntStream.range(seed.from(), seed.to()).noneMatch(size -> claimed[size])) {
                IndexRange fitted = fitted(seed, claimed);
                IndexRange gap = isClear(fitted) ? fitted : seed;
                Arrays.fill(claimed, gap.from(), gap.to(), true);
                gaps.add(gap);
            }
        }
        return gaps;
    }

    private boolean isClear(IndexRange range) {
        Ratio ratio = over(range);
        return ratio.certain() > 0 && Math.abs(ratio.log()) >= LEAST_GAP;
    }

    /** A gap ends where less than half of it is left. */
    private IndexRange fitted(IndexRange seed, boolean[] claimed) {
        double whole = over(seed).log();
        IntPredicate belongs =
                size -> size >= 0 && size < claimed.length && !claimed[size] && at(size).log() / whole >= 0.5;
        int from = seed.from();
        int to = seed.to();
        while (from < to - 1 && !belongs.test(from)) {
            from++;
        }
        while (from < to - 1 && !belongs.test(to - 1)) {
            to--;
        }
        while (belongs.test(from - 1)) {
            from--;
        }
        while (belongs.test(to)) {
            to++;
        }
        return new IndexRange(from, to);
    }
}
