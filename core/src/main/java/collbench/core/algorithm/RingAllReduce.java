package collbench.core.algorithm;

import collbench.core.backend.Communicator;
import collbench.core.backend.Operation;
import collbench.core.backend.ScheduledOperation;
import collbench.core.collective.AllReduce;
import collbench.core.collective.Call;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import collbench.core.schedule.Parts;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/**
 * Ring allreduce: each of n parts travels round the ring once to be reduced, and once more to be handed out.
 *
 * <p>Cost for m bytes: 2(n-1) latencies, 2m(n-1)/n bytes sent, m(n-1)/n bytes reduced.
 */
record RingAllReduce() implements Algorithm {
    @Override
    public String label() {
        return "ring";
    }

    @Override
    public boolean serves(Collective collective) {
        return collective instanceof AllReduce;
    }

    @Override
    public Operation prepare(Communicator communicator, List<Call> calls) {
        return new ScheduledOperation(communicator, calls, RingAllReduce::schedule);
    }

    static Schedule schedule(Workload work, int rank) {
        int ranks = work.ranks();
        int next = (rank + 1) % ranks;
        int previous = Math.floorMod(rank - 1, ranks);
        Parts parts = new Parts(work.count(), ranks);
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        if (ranks == 1) {
            return steps.copy(Place.output(0), Place.input(0), work.count()).build();
        }
        for (int hop = 0; hop < ranks - 1; hop++) {
            int out = Math.floorMod(rank - hop, ranks);
            int in = Math.floorMod(out - 1, ranks);
            steps.send(
                    hop == 0 ? Place.input(parts.offset(out)) : Place.output(parts.offset(out)),
                    parts.count(out),
                    next);
            steps.receive(Place.scratch(0), parts.count(in), previous).nextRound();
            steps.reduce(
                            Place.output(parts.offset(in)),
                            Place.input(parts.offset(in)),
                            Place.scratch(0),
                            parts.count(in))
                    .nextRound();
        }
        steps.finishAverage(Place.output(parts.offset(next)), parts.count(next));
        for (int hop = 0; hop < ranks - 1; hop++) {
            int out = Math.floorMod(next - hop, ranks);
            int in = Math.floorMod(out - 1, ranks);
            steps.send(Place.output(parts.offset(out)), parts.count(out), next);
            steps.receive(Place.output(parts.offset(in)), parts.count(in), previous)
                    .nextRound();
        }
        return steps.build();
    }
}
