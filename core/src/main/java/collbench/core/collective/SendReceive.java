package collbench.core.collective;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.List;

/** Each rank sends to the next and receives from the one before. */
public record SendReceive() implements Collective {
    @Override
    public String label() {
        return "sendrecv";
    }

    public static int next(Workload work, int rank) {
        return (rank + 1) % work.ranks();
    }

    public static int previous(Workload work, int rank) {
        return Math.floorMod(rank - 1, work.ranks());
    }

    @Override
    public long count(long elements, DataType type, int ranks) {
        return elements;
    }

    @Override
    public double busFactor(int ranks) {
        return 1;
    }

    @Override
    public boolean checkedInPlace() {
        return false;
    }

    /** Nothing is reduced, but nccl-tests prints the operation here and parsers expect it. */
    @Override
    public String opLabel(ReduceOp op) {
        return op.label();
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        return List.of(new Expected(0, work.count(), previous(work, rank), 0));
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        return new ScheduleBuilder(work, rank)
                .send(Place.input(0), work.count(), next(work, rank))
                .receive(Place.output(0), work.count(), previous(work, rank))
                .build();
    }
}
