package collbench.core.direct;

import collbench.core.collective.Workload;
import collbench.core.data.ReduceOp;
import collbench.core.direct.Moves.Motion;
import collbench.core.direct.Moves.Move;
import collbench.core.schedule.Parts;
import java.util.List;
import java.util.stream.Stream;

/**
 * Direct allreduce. Sums are always taken in seat order, so all ranks get the same bits.
 *
 * <p>Cost for m bytes on n ranks of one node. One-shot: one meeting, nm bytes read and reduced by each rank. Two-shot:
 * two meetings, m bytes read and m written by each rank, which is what copying its buffer would take. On several nodes,
 * a portable allreduce of m/lanes bytes comes between the reading and the writing.
 */
final class AllReducePlan implements Plan {
    /** Parts start on a cache line, so that no two ranks write to one, and 16-byte loads stay aligned. */
    private static final int GRAIN_BYTES = 64;

    private final Workload work;
    private final View view;
    private final int nodes;
    private final int divisor;
    private final long offsetBytes;
    private final long count;

    AllReducePlan(Workload work, Placement placement, View view) {
        this.work = work;
        this.view = view;
        this.nodes = placement.nodes().size();
        this.divisor = work.op() == ReduceOp.AVG ? work.ranks() : 1;
        int grain = GRAIN_BYTES / work.type().bytes();
        Parts grains = new Parts(Math.ceilDiv(work.count(), grain), placement.lanes());
        long start = Math.min(work.count(), grain * grains.offset(view.seat()));
        this.offsetBytes = start * work.type().bytes();
        this.count = Math.min(work.count() - start, grain * grains.count(view.seat()));
    }

    @Override
    public Pass oneShot() {
        Move all = new Move(view.stages(), List.of(view.output()));
        Moves moves = new Moves(Motion.STAGED, Motion.ROTATING, work.count(), divisor, List.of(all));
        return new Pass(view.staging(work.count()), true, moves, false);
    }

    @Override
    public Pass twoShot() {
        return new Pass(Moves.NONE, true, reduceInto(view.outputsAt(offsetBytes), divisor), true);
    }

    @Override
    public Pass collect() {
        return new Pass(Moves.NONE, true, reduceInto(List.of(view.output() + offsetBytes), 1), false);
    }

    @Override
    public Crossing crossing() {
        Workload part = new Workload(work.collective(), work.type(), work.op(), work.root(), count, nodes, true);
        return new Crossing(part, view.output() + offsetBytes, true);
    }

    @Override
    public Pass spread() {
        Move part = Moves.copy(view.output() + offsetBytes, view.outputsAt(offsetBytes));
        Moves moves = Moves.copies(Motion.ROTATING, Motion.ROTATING, count, Stream.of(part));
        return new Pass(Moves.NONE, false, moves, true);
    }

    private Moves reduceInto(List<Long> targets, int by) {
        List<Long> sources =
                view.inputs().stream().map(input -> input + offsetBytes).toList();
        return new Moves(Motion.ROTATING, Motion.ROTATING, count, by, List.of(new Move(sources, targets)));
    }
}
