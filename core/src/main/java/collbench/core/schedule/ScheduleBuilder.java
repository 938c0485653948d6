package collbench.core.schedule;

import collbench.core.collective.Workload;
import collbench.core.data.ReduceOp;
import java.util.ArrayList;
import java.util.List;

/** Collects one rank's steps, round by round. Steps on no elements are left out, so callers need not test for them. */
public final class ScheduleBuilder {
    private final Workload work;
    private final int rank;
    private final List<List<Step>> rounds = new ArrayList<>();
    private final List<Step> round = new ArrayList<>();
    private long scratchCount;

    public ScheduleBuilder(Workload work, int rank) {
        this.work = work;
        this.rank = rank;
    }

    public ScheduleBuilder send(Place from, long count, int peer) {
        return add(new Step.Send(from, count, peer), from);
    }

    public ScheduleBuilder receive(Place to, long count, int peer) {
        return add(new Step.Receive(to, count, peer), to);
    }

    /** This rank's side, if it has one, of a transfer between any two ranks. To itself, that is a copy. */
    public ScheduleBuilder transfer(int sender, Place from, int receiver, Place to, long count) {
        if (rank == sender) {
            return rank == receiver ? copy(to, from, count) : send(from, count, receiver);
        }
        return rank == receiver ? receive(to, count, sender) : this;
    }

    /** Costs nothing where the two places turn out to be one, as they do in place. */
    public ScheduleBuilder copy(Place to, Place from, long count) {
        return add(new Step.Copy(to, from, count), to);
    }

    public ScheduleBuilder reduce(Place to, Place left, Place right, long count) {
        return add(new Step.Combine(to, left, right, count), to);
    }

    /** For an average, adds a round that divides the finished sum. Every rank must call it, if only with no elements. */
    public ScheduleBuilder finishAverage(Place sum, long count) {
        return work.op() == ReduceOp.AVG ? add(new Step.Divide(sum, count), sum).nextRound() : this;
    }

    public ScheduleBuilder nextRound() {
        rounds.add(List.copyOf(round));
        round.clear();
        return this;
    }

    public Schedule build() {
        nextRound();
        return new Schedule(List.copyOf(rounds), scratchCount);
    }

    private ScheduleBuilder add(Step step, Place place) {
        if (step.count() > 0) {
            round.add(step);
            if (place.area() == Place.Area.SCRATCH) {
                scratchCount = Math.max(scratchCount, place.offset() + step.count());
            }
        }
        return this;
    }
}
