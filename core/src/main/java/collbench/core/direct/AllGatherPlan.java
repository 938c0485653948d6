package collbench.core.direct;

import collbench.core.collective.Workload;
import collbench.core.direct.ReduceCopyBatch.Addressing;
import collbench.core.direct.ReduceCopyBatch.ReduceCopy;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Direct allgather.
 *
 * <p>Cost for m bytes in all on n ranks of one node. One-shot: one barrier, m bytes read and written by each rank.
 * Two-shot: two barriers, m/n bytes read and m written by each rank. On several nodes, each lane packs its share of the
 * node's blocks, and a portable allgather of m/lanes bytes comes between the reading and the writing.
 */
final class AllGatherPlan implements DirectPlan {
    private final Workload work;
    private final Placement placement;
    private final PeerAddresses peers;
    private final long blockBytes;
    private final long packAddress;

    /** @param packAddress of {@link #packBytes} bytes of this rank's own */
    AllGatherPlan(Workload work, Placement placement, PeerAddresses peers, long packAddress) {
        this.work = work;
        this.placement = placement;
        this.peers = peers;
        this.blockBytes = work.count() * work.type().bytes();
        this.packAddress = packAddress;
    }

    static long packBytes(Workload work, Placement placement, int localRank) {
        int nodes = placement.nodes().size();
        return nodes == 1
                ? 0
                : nodes
                        * blocksPerNode(placement, localRank)
                        * work.count()
                        * work.type().bytes();
    }

    @Override
    public Phase oneShot() {
        Stream<ReduceCopy> blocks = IntStream.range(0, peers.localRanks())
                .mapToObj(localRank -> ReduceCopyBatch.copy(
                        peers.stages().get(localRank), List.of(peers.output() + localRank * blockBytes)));
        ReduceCopyBatch batch = ReduceCopyBatch.copies(Addressing.STAGED, Addressing.ROTATING, work.count(), blocks);
        return new Phase(peers.staging(work.count()), true, batch, false);
    }

    @Override
    public Phase twoShot() {
        Stream<ReduceCopy> own =
                Stream.of(ReduceCopyBatch.copy(peers.input(), peers.outputsAt(peers.localRank() * blockBytes)));
        ReduceCopyBatch batch = ReduceCopyBatch.copies(Addressing.ROTATING, Addressing.ROTATING, work.count(), own);
        return new Phase(ReduceCopyBatch.NONE, true, batch, true);
    }

    @Override
    public Phase collect() {
        int here = placement.here();
        Stream<ReduceCopy> blocks = carried(here)
                .map(localRank ->
                        ReduceCopyBatch.copy(peers.inputs().get(localRank), List.of(packed(here, localRank))));
        ReduceCopyBatch batch = ReduceCopyBatch.copies(Addressing.ROTATING, Addressing.FIXED, work.count(), blocks);
        return new Phase(ReduceCopyBatch.NONE, true, batch, false);
    }

    @Override
    public InterNodeStep interNode() {
        long count = blocksPerNode(placement, peers.localRank()) * work.count();
        int nodes = placement.nodes().size();
        Workload packs = new Workload(work.collective(), work.type(), work.op(), work.root(), count, nodes, true);
        return new InterNodeStep(packs, packAddress, false);
    }

    @Override
    public Phase spread() {
        Stream<ReduceCopy> blocks = IntStream.range(0, placement.nodes().size())
                .boxed()
                .flatMap(node -> carried(node)
                        .map(localRank -> ReduceCopyBatch.copy(
                                packed(node, localRank),
                                peers.outputsAt(placement.nodes().get(node).get(localRank) * blockBytes))));
        ReduceCopyBatch batch = ReduceCopyBatch.copies(Addressing.FIXED, Addressing.ROTATING, work.count(), blocks);
        return new Phase(ReduceCopyBatch.NONE, false, batch, true);
    }

    /** Where nodes differ in size, a lane carries several blocks for the larger ones, and padding for the others. */
    private static long blocksPerNode(Placement placement, int localRank) {
        return localRank < placement.lanes() ? Math.ceilDiv(placement.mostSeats() - localRank, placement.lanes()) : 0;
    }

    /** The local ranks of {@code node} whose blocks travel in this rank's lane. */
    private Stream<Integer> carried(int node) {
        return IntStream.range(0, placement.nodes().get(node).size())
                .filter(localRank -> localRank % placement.lanes() == peers.localRank())
                .boxed();
    }

    private long packed(int node, int localRank) {
        return packAddress
                + (node * blocksPerNode(placement, peers.localRank()) + localRank / placement.lanes()) * blockBytes;
    }
}
