package collbench.bench.experiment.locate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Rounds of disjoint pairs among hosts, or among the local ranks of a host. */
final class Tournament {
    /** Up to so many, all pairs take few more rounds than a sample would. */
    static final int ALL_PAIRS_UP_TO = 16;

    private static final int WANTED_REPEATS = 12;
    private static final int MOST_REPEATED_ROUNDS = 6;

    private Tournament() {}

    /**
     * A round robin or, as a sample, its first log2 n rounds. The first rounds then come again, since noise can be told
     * from a difference only by measuring the same pair twice.
     */
    static List<List<RankPair>> among(int players, boolean allPairs) {
        List<List<RankPair>> rounds = new ArrayList<>();
        if (players < 2) {
            return rounds;
        }
        // Neighbours in the host list share a switch, and a sample must not be of neighbours alone.
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, players).boxed().toList());
        Collections.shuffle(order, new Random(players));
        int circle = (players - 1) | 1;
        int count = allPairs || players <= ALL_PAIRS_UP_TO
                ? circle
                : Integer.SIZE - Integer.numberOfLeadingZeros(players - 1);
        for (int round = 0; round < count; round++) {
            List<RankPair> pairs = new ArrayList<>();
            if (circle < players) {
                pairs.add(RankPair.of(order.get(round), order.get(circle)));
            }
            for (int step = 1; step <= circle / 2; step++) {
                pairs.add(RankPair.of(order.get((round + step) % circle), order.get((round - step + circle) % circle)));
            }
            rounds.add(pairs);
        }
        int repeats = Math.min(MOST_REPEATED_ROUNDS, Math.ceilDiv(WANTED_REPEATS, players / 2));
        for (int round = 0; round < repeats; round++) {
            rounds.add(rounds.get(round));
        }
        return rounds;
    }
}
