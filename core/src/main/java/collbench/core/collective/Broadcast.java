package collbench.core.collective;

import collbench.core.data.DataType;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** Every rank ends with the root's input. */
public record Broadcast() implements Collective {
    @Override
    public String label() {
        return "broadcast";
    }

    @Override
    public long count(long elements, DataType type, int ranks) {
        return elements;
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
    public double busFactor(int ranks) {
        return 1;
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return List.of(new Expected(0, work.count(), work.root(), 0));
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        for (int peer = 0; peer < work.ranks(); peer++) {
            steps.transfer(work.root(), Place.input(0), peer, Place.output(0), work.count());
        }
        return steps.build();
    }
}
