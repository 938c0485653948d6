package collbench.core.collective;

import collbench.core.data.DataType;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;
import java.util.Optional;

/**
 * The first rank sends a message to the last, which answers with one of the same size, as in {@code osu_latency}. The
 * ranks between them stay idle. Launchers fill one host after another, so the two are on different hosts if any are.
 */
public record PingPong() implements Collective {
    public static final String LABEL = "pingpong";

    @Override
    public String label() {
        return LABEL;
    }

    public static int last(Workload work) {
        return work.ranks() - 1;
    }

    @Override
    public long count(long elements, DataType type, int ranks) {
        return elements;
    }

    @Override
    public boolean isRoundTrip() {
        return true;
    }

    @Override
    public double busFactor(int ranks) {
        return 1;
    }

    @Override
    public Optional<String> refusal(int ranks) {
        return ranks > 1
                ? Optional.empty()
                : Optional.of("it needs two ranks; start it with mpirun -np 2, or give -t 2");
    }

    /** In place, the answer is the message itself. */
    @Override
    public List<Expected> expected(Workload work, int rank) {
        if (rank != 0 && rank != last(work)) {
            return List.of();
        }
        return List.of(new Expected(0, work.count(), work.inPlace() ? 0 : last(work) - rank, 0));
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        return new ScheduleBuilder(work, rank)
                .transfer(0, Place.input(0), last(work), Place.output(0), work.count())
                .nextRound()
                .transfer(last(work), Place.input(0), 0, Place.output(0), work.count())
                .build();
    }
}
