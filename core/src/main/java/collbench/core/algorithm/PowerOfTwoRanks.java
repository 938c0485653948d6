package collbench.core.algorithm;

import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;

/**
 * The largest power of two among the ranks, for algorithms that pair ranks by the bits of their number. The ranks that
 * are left over each hand their data to the next rank first, and get the result from it at the end.
 */
record PowerOfTwoRanks(int ranks) {
    int virtualRanks() {
        return Integer.highestOneBit(ranks);
    }

    /** The virtual rank that stands for {@code rank}. */
    int virtualRankOf(int rank) {
        return rank < 2 * spare() ? rank / 2 : rank - spare();
    }

    /** The lowest rank that {@code virtualRank} stands for; {@code virtualRanks()} gives the rank count. */
    int firstRank(int virtualRank) {
        return virtualRank + Math.min(virtualRank, spare());
    }

    /** The rank that does the work of {@code virtualRank}. */
    int activeRank(int virtualRank) {
        return firstRank(virtualRank + 1) - 1;
    }

    boolean isActive(int rank) {
        return rank == activeRank(virtualRankOf(rank));
    }

    /** Reduces each spare rank's input into its active rank's, and returns where that one's contribution then is. */
    Place.Area foldIn(ScheduleBuilder steps, int rank, long count) {
        int virtualRank = virtualRankOf(rank);
        long folded = virtualRank < spare() ? count : 0;
        steps.transfer(firstRank(virtualRank), Place.input(0), activeRank(virtualRank), Place.scratch(0), folded)
                .nextRound()
                .reduce(Place.output(0), Place.scratch(0), Place.input(0), isActive(rank) ? folded : 0)
                .copy(Place.output(0), Place.input(0), ranks == 1 ? count : 0)
                .nextRound();
        return virtualRank < spare() ? Place.Area.OUTPUT : Place.Area.INPUT;
    }

    /** Gives each spare rank its active rank's output, as the schedule's last round. */
    Schedule handOut(ScheduleBuilder steps, int rank, long count) {
        int virtualRank = virtualRankOf(rank);
        return steps.transfer(
                        activeRank(virtualRank),
                        Place.output(0),
                        firstRank(virtualRank),
                        Place.output(0),
                        virtualRank < spare() ? count : 0)
                .build();
    }

    private int spare() {
        return ranks - virtualRanks();
    }
}
