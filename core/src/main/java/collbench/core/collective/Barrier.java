package collbench.core.collective;

import collbench.core.data.DataType;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** No rank leaves before all have come, as {@code osu_barrier} times it. It has no message. */
public record Barrier() implements Collective {
    public static final String LABEL = "barrier";

    @Override
    public String label() {
        return LABEL;
    }

    @Override
    public long count(long elements, DataType type, int ranks) {
        return 0;
    }

    @Override
    public boolean hasSize() {
        return false;
    }

    @Override
    public double busFactor(int ranks) {
        return 0;
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return List.of();
    }

    /** A dissemination barrier: in each round, a rank hears of twice as many others. A signal is one element. */
    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        for (int distance = 1; distance < work.ranks(); distance *= 2) {
            steps.send(Place.scratch(0), 1, (rank + distance) % work.ranks())
                    .receive(Place.scratch(1), 1, Math.floorMod(rank - distance, work.ranks()))
                    .nextRound();
        }
        return steps.build();
    }
}
