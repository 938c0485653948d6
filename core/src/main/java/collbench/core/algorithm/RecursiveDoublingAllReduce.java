package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;

/**
 * Recursive doubling allreduce: ranks trade their whole sums with a partner at distance 1, 2, 4 and so on.
 *
 * <p>Cost for m bytes: log n latencies, m log n bytes sent and as many reduced. It is the best for short messages. A
 * rank count that is no power of two adds two latencies, 2m bytes sent and m reduced.
 */
record RecursiveDoublingAllReduce() implements ScheduleGenerator {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        PowerOfTwoRanks folding = new PowerOfTwoRanks(work.ranks());
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        Place mine = new Place(folding.foldIn(steps, rank, work.count()), 0);
        Place theirs = Place.scratch(0);
        long count = folding.isActive(rank) ? work.count() : 0;
        for (int bit = 1; bit < folding.virtualRanks(); bit *= 2) {
            int partner = folding.activeRank(folding.virtualRankOf(rank) ^ bit);
            // Both put the lower rank's operand first, so that they agree even on the maximum of 0 and -0.
            boolean lower = rank < partner;
            steps.send(mine, count, partner)
                    .receive(theirs, count, partner)
                    .nextRound()
                    .reduce(Place.output(0), lower ? mine : theirs, lower ? theirs : mine, count)
                    .nextRound();
            mine = Place.output(0);
        }
        return folding.handOut(steps.finishAverage(Place.output(0), count), rank, work.count());
    }
}
