package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Parts;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;

/**
 * Rabenseifner's allreduce: a reduce-scatter by recursive halving, then an allgather that retraces its steps.
 *
 * <p>Cost for m bytes: 2 log n latencies, 2m(n-1)/n bytes sent, m(n-1)/n bytes reduced. It suits the middle sizes. A
 * rank count that is no power of two adds two latencies, 2m bytes sent and m reduced.
 */
record RabenseifnerAllReduce() implements ScheduleGenerator {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        PowerOfTwoRanks folding = new PowerOfTwoRanks(work.ranks());
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        Place mine = new Place(folding.foldIn(steps, rank, work.count()), 0);
        halve(steps, folding, folding.virtualRankOf(rank), 1, mine, folding.isActive(rank) ? work.count() : 0);
        return folding.handOut(steps, rank, work.count());
    }

    /** Finishes the stretch at {@code mine}. The nearest partner comes first, since it gets the most data. */
    private static void halve(
            ScheduleBuilder steps, PowerOfTwoRanks folding, int virtualRank, int bit, Place mine, long count) {
        if (bit == folding.virtualRanks()) {
            steps.finishAverage(Place.output(mine.offset()), count);
            return;
        }
        int partner = folding.activeRank(virtualRank ^ bit);
        Parts halves = new Parts(count, 2);
        int kept = (virtualRank & bit) == 0 ? 0 : 1;
        int given = 1 - kept;
        Place keptResult = Place.output(mine.offset() + halves.offset(kept));
        Place givenResult = Place.output(mine.offset() + halves.offset(given));
        steps.send(new Place(mine.area(), givenResult.offset()), halves.count(given), partner)
                .receive(Place.scratch(0), halves.count(kept), partner)
                .nextRound()
                .reduce(keptResult, new Place(mine.area(), keptResult.offset()), Place.scratch(0), halves.count(kept))
                .nextRound();
        halve(steps, folding, virtualRank, 2 * bit, keptResult, halves.count(kept));
        steps.send(keptResult, halves.count(kept), partner)
                .receive(givenResult, halves.count(given), partner)
                .nextRound();
    }
}
