package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.function.IntToLongFunction;

/**
 * Ring allgather: every rank passes on the block that it has just received.
 *
 * <p>Cost for m bytes in all: n-1 latencies, m(n-1)/n bytes sent, to one neighbour only. It is the best for long messages.
 */
record RingAllGather() implements ScheduleGenerator {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        int ranks = work.ranks();
        long count = work.count();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        circulate(steps, rank, ranks, rank, Place.input(0), block -> block * count);
        // Last, so that no neighbour waits for it: MPI moves nothing while this rank copies.
        return steps.copy(Place.output(rank * count), Place.input(0), count).build();
    }

    /** Hands out the parts of the output. This rank has part {@code first}, and the next rank the next one. */
    static void circulate(
            ScheduleBuilder steps, int rank, int ranks, int first, Place firstAt, IntToLongFunction partStart) {
        Place out = firstAt;
        long outCount = partStart.applyAsLong(first + 1) - partStart.applyAsLong(first);
        for (int hop = 1; hop < ranks; hop++) {
            int part = Math.floorMod(first - hop, ranks);
            Place in = Place.output(partStart.applyAsLong(part));
            long inCount = partStart.applyAsLong(part + 1) - in.offset();
            steps.send(out, outCount, (rank + 1) % ranks)
                    .receive(in, inCount, Math.floorMod(rank - 1, ranks))
                    .nextRound();
            out = in;
            outCount = inCount;
        }
    }
}
