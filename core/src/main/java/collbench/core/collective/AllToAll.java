package collbench.core.collective;

import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** Block j of rank i becomes block i of rank j. */
public record AllToAll() implements BlockCollective {
    @Override
    public String label() {
        return "alltoall";
    }

    @Override
    public long sendCount(Workload work) {
        return work.count() * work.ranks();
    }

    @Override
    public long receiveCount(Workload work) {
        return sendCount(work);
    }

    @Override
    public boolean checkedInPlace() {
        return false;
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return BlockCollective.blockFromEachRank(work, rank * work.count());
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        for (int peer = 0; peer < work.ranks(); peer++) {
            steps.send(Place.input(peer * work.count()), work.count(), peer);
            steps.receive(Place.output(peer * work.count()), work.count(), peer);
        }
        return steps.build();
    }
}
