package collbench.core.collective;

import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** Rank r ends with block r of the root's input. */
public record Scatter() implements BlockCollective {
    @Override
    public String label() {
        return "scatter";
    }

    @Override
    public long sendCount(Workload work) {
        return work.count() * work.ranks();
    }

    @Override
    public boolean rooted() {
        return true;
    }

    @Override
    public boolean hasInput(Workload work, int rank) {
        return rank == work.root();
    }

    @Override
    public long inPlaceReceiveOffset(Workload work, int rank) {
        return rank * work.count();
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return List.of(new Expected(0, work.count(), work.root(), rank * work.count()));
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        for (int peer = 0; peer < work.ranks(); peer++) {
            steps.transfer(work.root(), Place.input(peer * work.count()), peer, Place.output(0), work.count());
        }
        return steps.build();
    }
}
