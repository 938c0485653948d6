package collbench.core.collective;

import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** The root ends with all inputs, in rank order. */
public record Gather() implements GatherLayout {
    @Override
    public String label() {
        return "gather";
    }

    @Override
    public boolean rooted() {
        return true;
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return rank == work.root() ? GatherLayout.super.expected(work, rank) : List.of();
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        for (int peer = 0; peer < work.ranks(); peer++) {
            steps.transfer(peer, Place.input(0), work.root(), Place.output(peer * work.count()), work.count());
        }
        return steps.build();
    }
}
