package collbench.core.collective;

import collbench.core.data.TestData;
import collbench.core.schedule.Parts;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** Rank r ends with block r of the reduction of all inputs. */
public record ReduceScatter() implements BlockCollective {
    @Override
    public String label() {
        return "reduce_scatter";
    }

    @Override
    public long sendCount(Workload work) {
        return work.count() * work.ranks();
    }

    @Override
    public boolean reduces() {
        return true;
    }

    @Override
    public long inPlaceReceiveOffset(Workload work, int rank) {
        return rank * work.count();
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return List.of(new Expected(0, work.count(), TestData.REDUCED, rank * work.count()));
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        reduceOwnPart(steps, work, rank, new Parts(work.sendCount(), work.ranks()), Place.output(0));
        return steps.build();
    }

    /** Trades parts with one peer after another, and folds what arrives into {@code result}. */
    static void reduceOwnPart(ScheduleBuilder steps, Workload work, int rank, Parts parts, Place result) {
        int ranks = work.ranks();
        long count = parts.count(rank);
        steps.copy(result, Place.input(parts.offset(rank)), count);
        for (int distance = 1; distance < ranks; distance++) {
            int to = (rank + distance) % ranks;
            steps.send(Place.input(parts.offset(to)), parts.count(to), to);
            steps.receive(Place.scratch(0), count, Math.floorMod(rank - distance, ranks))
                    .nextRound();
            steps.reduce(result, result, Place.scratch(0), count).nextRound();
        }
        steps.finishAverage(result, count);
    }
}
