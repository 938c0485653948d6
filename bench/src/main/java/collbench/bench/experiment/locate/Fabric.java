package collbench.bench.experiment.locate;

import java.util.List;

/** What the search measures on. */
interface Fabric {
    /**
     * Times pairs of ranks, of which no two have a rank in common, all at once.
     *
     * @return for each pair, its time in microseconds at each size
     */
    List<double[]> measure(List<RankPair> pairs);

    /** A pair that is less slow than this is never blamed, however steady the times. */
    default double leastSlowdown() {
        return 1.1;
    }

    /** A latency that is longer than the typical one by less than this is never blamed. */
    default double leastDelayUs() {
        return 0;
    }

    /** Tells the user that a round begins. */
    default void announce(int round, String purpose) {}

    /** So many of the planned rounds are done, such as those "between hosts". */
    default void advanced(int done, int planned, String where) {}
}
