package collbench.core.collective;

import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;

/** Every rank ends with all inputs, in rank order. */
public record AllGather() implements GatherLayout {
    @Override
    public String label() {
        return "all_gather";
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        long count = work.count();
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        steps.copy(Place.output(rank * count), Place.input(0), count);
        for (int peer = 0; peer < work.ranks(); peer++) {
            if (peer != rank) {
                steps.send(Place.input(0), count, peer).receive(Place.output(peer * count), count, peer);
            }
        }
        return steps.build();
    }
}
