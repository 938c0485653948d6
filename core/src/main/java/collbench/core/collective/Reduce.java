package collbench.core.collective;

import collbench.core.data.DataType;
import collbench.core.data.TestData;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** The root ends with the reduction of all inputs. */
public record Reduce() implements Collective {
    @Override
    public String label() {
        return "reduce";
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
    public boolean rooted() {
        return true;
    }

    @Override
    public double busFactor(int ranks) {
        return 1;
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return rank == work.root() ? List.of(new Expected(0, work.count(), TestData.REDUCED, 0)) : List.of();
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        long resultCount = rank == work.root() ? work.count() : 0;
        Place result = Place.output(0);
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        steps.copy(result, Place.input(0), resultCount);
        for (int sender = 0; sender < work.ranks(); sender++) {
            if (sender != work.root()) {
                steps.transfer(sender, Place.input(0), work.root(), Place.scratch(0), work.count())
                        .nextRound();
                steps.reduce(result, result, Place.scratch(0), resultCount).nextRound();
            }
        }
        return steps.finishAverage(result, resultCount).build();
    }
}
