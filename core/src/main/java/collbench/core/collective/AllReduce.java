package collbench.core.collective;

import collbench.core.data.DataType;
import collbench.core.data.TestData;
import collbench.core.schedule.Parts;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** Every rank ends with the reduction of all inputs. */
public record AllReduce() implements Collective {
    @Override
    public String label() {
        return "all_reduce";
    }

    @Override
    public long count(long elements, DataType type, int ranks) {
        return elements;
    }

    @Override
    public boolean reduces() {
        return true;
    }

    @Override
    public double busFactor(int ranks) {
        return 2.0 * (ranks - 1) / ranks;
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return List.of(new Expected(0, work.count(), TestData.REDUCED, 0));
    }

    /** Each rank reduces one part, then sends it to all the others. */
    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        Parts parts = new Parts(work.count(), work.ranks());
        Place mine = Place.output(parts.offset(rank));
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        ReduceScatter.reduceOwnPart(steps, work, rank, parts, mine);
        for (int peer = 0; peer < work.ranks(); peer++) {
            if (peer != rank) {
                steps.send(mine, parts.count(rank), peer);
                steps.receive(Place.output(parts.offset(peer)), parts.count(peer), peer);
            }
        }
        return steps.build();
    }
}
