package collbench.core.collective;

import collbench.core.data.ReduceOp;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.Optional;

/** An allgather made of exchanges with the rank whose number differs in one bit. */
public record Hypercube() implements GatherLayout {
    @Override
    public String label() {
        return "hypercube";
    }

    @Override
    public double busFactor(int ranks) {
        return 1;
    }

    @Override
    public long movedBytes(Workload work) {
        return work.count() * (work.ranks() - 1) * work.type().bytes();
    }

    @Override
    public String opLabel(ReduceOp op) {
        return "";
    }

    @Override
    public Optional<String> refusal(int ranks) {
        return Integer.bitCount(ranks) == 1 ? Optional.empty() : Optional.of(ranks + " ranks is not a power of 2");
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        long count = work.count();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        steps.copy(Place.output(rank * count), Place.input(0), count).nextRound();
        for (int blocks = 1; blocks < work.ranks(); blocks *= 2) {
            int peer = rank ^ blocks;
            steps.send(Place.output((rank & -blocks) * count), blocks * count, peer);
            steps.receive(Place.output((peer & -blocks) * count), blocks * count, peer)
                    .nextRound();
        }
        return steps.build();
    }
}
