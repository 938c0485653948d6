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
        int count = allPairs || players <= ALL_PAIRS_UP_TO
                ? players
                : Integer.SIZE - Integer.numberOfLeadingZeros(players - 1);
        List<List<RankPair>> rounds =
                within(List.of(IntStream.range(0, players).boxed().toList()), count, 0);
        int repeats = players < 2 ? 0 : Math.min(MOST_REPEATED_ROUNDS, Math.ceilDiv(WANTED_REPEATS, players / 2));
        for (int round = 0; round < repeats; round++) {
            rounds.add(rounds.get(round));
        }
        return rounds;
    }

    /**
     * Some rounds of a round robin in each group, all groups at once.
     *
     * @param draw another one gives other pairs first
     */
    static List<List<RankPair>> within(List<List<Integer>> groups, int mostRounds, int draw) {
        List<List<RankPair>> rounds = new ArrayList<>();
        for (List<Integer> group : groups) {
            int players = group.size();
            // Neighbours in the host list share a switch, and a sample must not be of neighbours alone.
            List<Integer> order = new ArrayList<>(group);
            Random random = new Random(players + draw);
            Collections.shuffle(order, random);
            int circle = (players - 1) | 1;
            // Successive turns of the circle would join the players in a long chain, which falls apart too easily.
            List<Integer> turns =
                    new ArrayList<>(IntStream.range(0, circle).boxed().toList());
            Collections.shuffle(turns, random);
            for (int round = 0; round < Math.min(circle, mostRounds) && players > 1; round++) {
                if (round == rounds.size()) {
                    rounds.add(new ArrayList<>());
                }
                List<RankPair> pairs = rounds.get(round);
                int turn = turns.get(round);
                if (circle < players) {
                    pairs.add(RankPair.of(order.get(turn), order.get(circle)));
                }
                for (int step = 1; step <= circle / 2; step++) {
                    pairs.add(
                            RankPair.of(order.get((turn + step) % circle), order.get((turn - step + circle) % circle)));
                }
            }
        }
        return rounds;
    }
}
