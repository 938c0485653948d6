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
 * <p>A long part is reduced in segments, which go round the ring in pairs: one is reduced while the other travels, and
 * scratch space for two is enough. Each further segment adds n-1 latencies.
 */
record RingAllReduce() implements ScheduleGenerator {
    @Override
    public Schedule schedule(Workload work, int rank, long segmentBytes) {
        int ranks = work.ranks();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        if (ranks == 1) {
            return steps.copy(Place.output(0), Place.input(0), work.count()).build();
        }
        long needed = Math.ceilDiv(work.bytes(), ranks * segmentBytes);
        int segmentsPerPart = needed <= 1 ? 1 : Math.toIntExact(needed + needed % 2);
        Parts segments = new Parts(work.count(), ranks * segmentsPerPart);
        for (int first = 0; first < segmentsPerPart; first += 2) {
            reduceRound(steps, rank, ranks, segments, first);
        }
        IntToLongFunction partStart = part -> segments.offset(part * segmentsPerPart);
        int finished = (rank + 1) % ranks;
        Place result = Place.output(partStart.applyAsLong(finished));
        steps.nextRound().finishAverage(result, partStart.applyAsLong(finished + 1) - result.offset());
        RingAllGather.circulate(steps, rank, ranks, finished, result, partStart);
        return steps.build();
    }

    /** Takes segment {@code first} of every part, and the next if there is one, round the ring. */
    private static void reduceRound(ScheduleBuilder steps, int rank, int ranks, Parts segments, int first) {
        int perPart = segments.parts() / ranks;
        for (int hop = 0; hop < ranks - 1; hop++) {
            for (int turn = 0; turn < Math.min(2, perPart); turn++) {
                int out = Math.floorMod(rank - hop, ranks) * perPart + first + turn;
                int in = Math.floorMod(out - perPart, segments.parts());
                long from = segments.offset(out);
                long to = segments.offset(in);
                Place arrival = Place.scratch(turn * segments.count(0));
                steps.send(hop == 0 ? Place.input(from) : Place.output(from), segments.count(out), (rank + 1) % ranks)
                        .receive(arrival, segments.count(in), Math.floorMod(rank - 1, ranks))
                        .nextRound()
                        .reduce(Place.output(to), Place.input(to), arrival, segments.count(in));
                // In a pair, the reduction shares its round with the other segment's transfer.
                if (perPart == 1) {
                    steps.nextRound();
                }
            }
        }
    }
}
