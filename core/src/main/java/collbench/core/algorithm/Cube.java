package collbench.core.algorithm;

import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;

/**
 * The largest power of two among the ranks, for algorithms that pair ranks by the bits of their number. The ranks that
 * are left over each hand their data to the next rank first, and get the result from it at the end.
 */
record Cube(int ranks) {
    int corners() {
        return Integer.highestOneBit(ranks);
    }

    /** The corner that stands for {@code rank}. */
    int cornerOf(int rank) {
        return rank < 2 * spare() ? rank / 2 : rank - spare();
    }

    /** The lowest rank that {@code corner} stands for; {@code corners()} gives the rank count. */
    int firstRank(int corner) {
        return corner + Math.min(corner, spare());
    }

    /** The rank that does the work of {@code corner}. */
    int worker(int corner) {
        return firstRank(corner + 1) - 1;
    }

    boolean works(int rank) {
        return rank == worker(cornerOf(rank));
    }

    /** Reduces each spare rank's input into its worker's, and returns where a worker's contribution then is. */
    Place.Area foldIn(ScheduleBuilder steps, int rank, long count) {
        int corner = cornerOf(rank);
        long folded = corner < spare() ? count : 0;
        steps.transfer(firstRank(corner), Place.input(0), worker(corner), Place.scratch(0), folded)
                .nextRound()
                .reduce(Place.output(0), Place.scratch(0), Place.input(0), works(rank) ? folded : 0)
                .copy(Place.output(0), Place.input(0), ranks == 1 ? count : 0)
                .nextRound();
        return corner < spare() ? Place.Area.OUTPUT : Place.Area.INPUT;
    }

    /** Gives each spare rank its worker's output, as the schedule's last round. */
    Schedule handOut(ScheduleBuilder steps, int rank, long count) {
        int corner = cornerOf(rank);
        return steps.transfer(
                        worker(corner),
                        Place.output(0),
                        firstRank(corner),
                        Place.output(0),
                        corner < spare() ? count : 0)
                .build();
    }

    private int spare() {
        return ranks - corners();
    }
}
