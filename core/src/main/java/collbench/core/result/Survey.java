package collbench.core.result;

import java.util.List;

/**
 * The pairs that {@code locate} measured before it retested any.
 *
 * @param sizesBytes rising; the time at the first is the latency
 * @param rounds of disjoint pairs, the retests included
 * @param allPairs whether every host met every other
 * @param judged false where no pair had a like to be compared with, so that nobody could have been blamed
 */
public record Survey(List<Long> sizesBytes, int rounds, boolean allPairs, boolean judged, List<Pair> pairs) {
    /**
     * Both lists have a value for each size.
     *
     * @param timeUs for the two ranks to send each other one message at once
     * @param slowdown that time over the typical one of like pairs
     */
    public record Pair(List<Integer> ranks, List<Double> timeUs, List<Double> slowdown) {}
}
