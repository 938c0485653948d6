package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;

/**
 * Recursive doubling allgather: ranks trade all that they have with a partner at distance 1, 2, 4 and so on.
 *
 * <p>Cost for m bytes in all: log n latencies, m(n-1)/n bytes sent. It is the best for short messages on a power of
 * two; another rank count adds two latencies and m bytes sent.
 */
record RecursiveDoublingAllGather() implements ScheduleGenerator {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        PowerOfTwoRanks folding = new PowerOfTwoRanks(work.ranks());
        int virtualRank = folding.virtualRankOf(rank);
        long count = work.count();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        for (int source = folding.firstRank(virtualRank); source <= folding.activeRank(virtualRank); source++) {
            steps.transfer(
                    source, Place.input(0), folding.activeRank(virtualRank), Place.output(source * count), count);
        }
        steps.nextRound();
        for (int bit = 1; bit < folding.virtualRanks(); bit *= 2) {
            if (folding.isActive(rank)) {
                int partner = folding.activeRank(virtualRank ^ bit);
                int mine = virtualRank & -bit;
                int theirs = mine ^ bit;
                long myStart = folding.firstRank(mine) * count;
                long theirStart = folding.firstRank(theirs) * count;
                steps.send(Place.output(myStart), folding.firstRank(mine + bit) * count - myStart, partner)
                        .receive(
                                Place.output(theirStart),
                                folding.firstRank(theirs + bit) * count - theirStart,
                                partner);
            }
            steps.nextRound();
        }
        return folding.handOut(steps, rank, work.receiveCount());
    }
}
