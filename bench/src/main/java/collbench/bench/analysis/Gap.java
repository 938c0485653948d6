package collbench.bench.analysis;

import java.util.Comparator;

/**
 * A difference that the data supports.
 *
 * @param series as the slower party ran it
 * @param ratio of the slower party's time to the faster's, as a geometric mean over the sizes
 */
public record Gap(Party faster, Party slower, Series series, long fromBytes, long toBytes, Ratio ratio, Basis basis) {
    public static final Comparator<Gap> WORST_FIRST =
            Comparator.comparingDouble((Gap gap) -> gap.ratio.value()).reversed();

    public enum Basis {
        BETWEEN_GROUPS,
        SLOWER_THAN_PEERS,
        FASTER_THAN_PEERS
    }

    /** Whom the gap is about: the slower party, unless it is a node that outruns its peers. */
    public Party subject() {
        return basis == Basis.FASTER_THAN_PEERS ? faster : slower;
    }

    public boolean covers(long bytes) {
        return fromBytes <= bytes && bytes <= toBytes;
    }
}
