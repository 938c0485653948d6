package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Parts;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.function.IntToLongFunction;

/**
 * Ring allreduce: each of n parts travels round the ring once to be reduced, and once more to be handed out.
 *
 * <p>Cost for m bytes: 2(n-1) latencies, 2m(n-1)/n bytes sent, m(n-1)/n bytes reduced. It is the best for long messages.
 *
 * <p>A long message goes round in slices, whose parts are two segments of s bytes. One segment is reduced while the
 * other travels, and a slice is handed out while it is still in the cache. That takes 3(n-1) latencies for every 2ns
 * bytes.
 */
record RingAllReduce() implements Scheme {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        int ranks = work.ranks();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        if (ranks == 1) {
            return steps.copy(Place.output(0), Place.input(0), work.count()).build();
        }
        long segments =
                Math.ceilDiv(work.count(), ranks * (segmentBytes / work.type().bytes()));
        int segmentsPerPart = segments > 1 ? 2 : 1;
        Parts slices = new Parts(work.count(), Math.toIntExact(Math.ceilDiv(segments, 2)));
        for (int slice = 0; slice < slices.parts(); slice++) {
            long start = slices.offset(slice);
            Parts pieces = new Parts(slices.count(slice), ranks * segmentsPerPart);
            IntToLongFunction partStart = part -> start + pieces.offset(part * segmentsPerPart);
            int finished = (rank + 1) % ranks;
            reduceScatter(steps, rank, ranks, start, pieces);
            steps.finishAverage(
                    Place.output(partStart.applyAsLong(finished)),
                    partStart.applyAsLong(finished + 1) - partStart.applyAsLong(finished));
            RingAllGather.circulate(steps, rank, ranks, finished, partStart);
        }
        return steps.build();
    }

    /** Leaves rank r with the finished part r + 1. */
    private static void reduceScatter(ScheduleBuilder steps, int rank, int ranks, long start, Parts pieces) {
        int segments = pieces.parts() / ranks;
        for (int hop = 0; hop < ranks - 1; hop++) {
            for (int segment = 0; segment < segments; segment++) {
                int out = Math.floorMod(rank - hop, ranks) * segments + segment;
                int in = Math.floorMod(out - segments, pieces.parts());
                long from = start + pieces.offset(out);
                long to = start + pieces.offset(in);
                Place arrival = Place.scratch(segment * pieces.count(0));
                steps.send(hop == 0 ? Place.input(from) : Place.output(from), pieces.count(out), (rank + 1) % ranks)
                        .receive(arrival, pieces.count(in), Math.floorMod(rank - 1, ranks))
                        .nextRound()
                        .reduce(Place.output(to), Place.input(to), arrival, pieces.count(in));
                // With two segments, this reduction shares its round with the other segment's transfer.
                if (segments == 1 || (hop == ranks - 2 && segment == 1)) {
                    steps.nextRound();
                }
            }
        }
    }
}
