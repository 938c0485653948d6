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
record RecursiveDoublingAllGather() implements Scheme {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        Cube cube = new Cube(work.ranks());
        int corner = cube.cornerOf(rank);
        long count = work.count();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        for (int source = cube.firstRank(corner); source <= cube.worker(corner); source++) {
            steps.transfer(source, Place.input(0), cube.worker(corner), Place.output(source * count), count);
        }
        steps.nextRound();
        for (int bit = 1; bit < cube.corners(); bit *= 2) {
            if (cube.works(rank)) {
                int partner = cube.worker(corner ^ bit);
                int mine = corner & -bit;
                int theirs = mine ^ bit;
                long myStart = cube.firstRank(mine) * count;
                long theirStart = cube.firstRank(theirs) * count;
                steps.send(Place.output(myStart), cube.firstRank(mine + bit) * count - myStart, partner)
                        .receive(Place.output(theirStart), cube.firstRank(theirs + bit) * count - theirStart, partner);
            }
            steps.nextRound();
        }
        return cube.handOut(steps, rank, work.receiveCount());
    }
}
