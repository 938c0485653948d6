package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;

/**
 * Bruck's allgather: a rank holds the blocks from its own upwards, and fetches as many again from the rank at distance
 * 1, 2, 4 and so on.
 *
 * <p>Cost for m bytes in all: log n latencies, rounded up, and m(n-1)/n bytes sent, at any rank count. Blocks go
 * straight to their place, so there is no rotation at the end; a run of them that wraps round is sent as two messages.
 */
record BruckAllGather() implements ScheduleGenerator {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        int ranks = work.ranks();
        long count = work.count();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank).copy(Place.output(rank * count), Place.input(0), count);
        for (int distance = 1; distance < ranks; distance *= 2) {
            int blocks = Math.min(distance, ranks - distance);
            int to = Math.floorMod(rank - distance, ranks);
            int from = (rank + distance) % ranks;
            int sentBeforeWrap = Math.min(blocks, ranks - rank);
            int receivedBeforeWrap = Math.min(blocks, ranks - from);
            steps.send(distance == 1 ? Place.input(0) : Place.output(rank * count), sentBeforeWrap * count, to)
                    .send(Place.output(0), (blocks - sentBeforeWrap) * count, to)
                    .receive(Place.output(from * count), receivedBeforeWrap * count, from)
                    .receive(Place.output(0), (blocks - receivedBeforeWrap) * count, from)
                    .nextRound();
        }
        return steps.build();
    }
}
