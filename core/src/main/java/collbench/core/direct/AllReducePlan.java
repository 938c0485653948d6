package collbench.core.direct;

import collbench.core.collective.Workload;
import collbench.core.data.ReduceOp;
import collbench.core.direct.ReduceCopyBatch.Addressing;
import collbench.core.direct.ReduceCopyBatch.ReduceCopy;
import collbench.core.schedule.Parts;
import java.util.List;
import java.util.stream.Stream;

/**
 * Direct allreduce. Sums are always taken in the order of the local ranks, so all ranks get the same bits.
 *
 * <p>Cost for m bytes on n ranks of one node. One-shot: one barrier, nm bytes read and reduced by each rank. Two-shot:
 * two barriers, m bytes read and m written by each rank, which is what copying its buffer would take. On several nodes,
 * a portable allreduce of m/lanes bytes comes between the reading and the writing.
 */
final class AllReducePlan implements DirectPlan {
    /** Parts start on a cache line, so that no two ranks write to one, and 16-byte loads stay aligned. */
    private static final int GRAIN_BYTES = 64;

    private final Workload work;
    private final PeerAddresses peers;
    private final int nodes;
    private final int divisor;
    private final long offsetBytes;
    private final long count;

    AllReducePlan(Workload work, Placement placement, PeerAddresses peers) {
        this.work = work;
        this.peers = peers;
        this.nodes = placement.nodes().size();
        this.divisor = work.op() == ReduceOp.AVG ? work.ranks() : 1;
        int grain = GRAIN_BYTES / work.type().bytes();
        Parts grains = new Parts(Math.ceilDiv(work.count(), grain), placement.lanes());
        long start = Math.min(work.count(), grain * grains.offset(peers.localRank()));
        this.offsetBytes = start * work.type().bytes();
        this.count = Math.min(work.count() - start, grain * grains.count(peers.localRank()));
    }

    @Override
    public Phase oneShot() {
        ReduceCopy all = new ReduceCopy(peers.stages(), List.of(peers.output()));
        ReduceCopyBatch batch =
                new ReduceCopyBatch(Addressing.STAGED, Addressing.ROTATING, work.count(), divisor, List.of(all));
        return new Phase(peers.staging(work.count()), true, batch, false);
    }

    @Override
    public Phase twoShot() {
        return new Phase(ReduceCopyBatch.NONE, true, reduceInto(peers.outputsAt(offsetBytes), divisor), true);
    }

    @Override
    public Phase collect() {
        return new Phase(ReduceCopyBatch.NONE, true, reduceInto(List.of(peers.output() + offsetBytes), 1), false);
    }

    @Override
    public InterNodeStep interNode() {
        Workload part = new Workload(work.collective(), work.type(), work.op(), work.root(), count, nodes, true);
        return new InterNodeStep(part, peers.output() + offsetBytes, true);
    }

    @Override
    public Phase spread() {
        ReduceCopy part = ReduceCopyBatch.copy(peers.output() + offsetBytes, peers.outputsAt(offsetBytes));
        ReduceCopyBatch batch =
                ReduceCopyBatch.copies(Addressing.ROTATING, Addressing.ROTATING, count, Stream.of(part));
        return new Phase(ReduceCopyBatch.NONE, false, batch, true);
    }

    private ReduceCopyBatch reduceInto(List<Long> targets, int by) {
        List<Long> sources =
                peers.inputs().stream().map(input -> input + offsetBytes).toList();
        return new ReduceCopyBatch(
                Addressing.ROTATING, Addressing.ROTATING, count, by, List.of(new ReduceCopy(sources, targets)));
    }
}
