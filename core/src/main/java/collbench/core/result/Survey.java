package collbench.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pairs that {@code locate} measured before it retested any.
 *
 * @param sizesBytes rising; the time at the first is the latency
 * @param rounds of disjoint pairs, the retests included
 * @param allPairs whether every host met every other
 * @param judged false where no pair had a like to be compared with, or noise was so great that nobody could have been
 *     blamed
 * @param topology the file or variable that named the switches
 * @param levels none in the results of earlier releases
 */
public record Survey(
        List<Long> sizesBytes,
        int rounds,
        boolean allPairs,
        boolean judged,
        List<Pair> pairs,
        @Nullable String topology,
        List<Level> levels) {
    /**
     * Both lists have a value for each size.
     *
     * @param timeUs for the two ranks to send each other one message at once
     * @param slowdown that time over the typical one of like pairs
     */
    public record Pair(List<Integer> ranks, List<Double> timeUs, List<Double> slowdown) {}

    /**
     * What was typical at one size.
     *
     * @param where "between hosts" or "within hosts"
     * @param limit the slowdown beyond which a pair counts as slow
     * @param visibleSlowdown the smallest that noise would hardly ever have hidden
     * @param baselineUs the typical time in the {@code --baseline}
     */
    public record Level(
            String where,
            long bytes,
            double typicalUs,
            double limit,
            double visibleSlowdown,
            @Nullable Double baselineUs) {
        public Level against(double baselineUs) {
            return new Level(where, bytes, typicalUs, limit, visibleSlowdown, baselineUs);
        }

        public boolean slowerThanBaseline() {
            return baselineUs != null && typicalUs > baselineUs * limit;
        }
    }

    /** Without a topology and levels. */
    public Survey(List<Long> sizesBytes, int rounds, boolean allPairs, boolean judged, List<Pair> pairs) {
        this(sizesBytes, rounds, allPairs, judged, pairs, null, List.of());
    }

    /** Those at the largest size, which tell of bandwidth. */
    public List<Level> largestLevels() {
        return levels.stream()
                .filter(level -> level.bytes == sizesBytes.getLast())
                .toList();
    }
}
