package collbench.core.direct;

import collbench.core.collective.Workload;
import collbench.core.direct.Moves.Motion;
import collbench.core.direct.Moves.Move;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Direct allgather.
 *
 * <p>Cost for m bytes in all on n ranks of one node. One-shot: one meeting, m bytes read and written by each rank.
 * Two-shot: two meetings, m/n bytes read and m written by each rank. On several nodes, each lane packs its share of the
 * node's blocks, and a portable allgather of m/lanes bytes comes between the reading and the writing.
 */
final class AllGatherPlan implements Plan {
    private final Workload work;
    private final Placement placement;
    private final View view;
    private final long blockBytes;
    private final long packAddress;

    /** @param packAddress of {@link #packBytes} bytes of this rank's own */
    AllGatherPlan(Workload work, Placement placement, View view, long packAddress) {
        this.work = work;
        this.placement = placement;
        this.view = view;
        this.blockBytes = work.count() * work.type().bytes();
        this.packAddress = packAddress;
    }

    static long packBytes(Workload work, Placement placement, int seat) {
        int nodes = placement.nodes().size();
        return nodes == 1
                ? 0
                : nodes
                        * blocksPerNode(placement, seat)
                        * work.count()
                        * work.type().bytes();
    }

    @Override
    public Pass oneShot() {
        Stream<Move> blocks = IntStream.range(0, view.seats())
                .mapToObj(seat -> Moves.copy(view.stages().get(seat), List.of(view.output() + seat * blockBytes)));
        Moves moves = Moves.copies(Motion.STAGED, Motion.ROTATING, work.count(), blocks);
        return new Pass(view.staging(work.count()), true, moves, false);
    }

    @Override
    public Pass twoShot() {
        Stream<Move> own = Stream.of(Moves.copy(view.input(), view.outputsAt(view.seat() * blockBytes)));
        Moves moves = Moves.copies(Motion.ROTATING, Motion.ROTATING, work.count(), own);
        return new Pass(Moves.NONE, true, moves, true);
    }

    @Override
    public Pass collect() {
        int here = placement.here();
        Stream<Move> blocks =
                carried(here).map(seat -> Moves.copy(view.inputs().get(seat), List.of(packed(here, seat))));
        Moves moves = Moves.copies(Motion.ROTATING, Motion.FIXED, work.count(), blocks);
        return new Pass(Moves.NONE, true, moves, false);
    }

    @Override
    public Crossing crossing() {
        long count = blocksPerNode(placement, view.seat()) * work.count();
        int nodes = placement.nodes().size();
        Workload packs = new Workload(work.collective(), work.type(), work.op(), work.root(), count, nodes, true);
        return new Crossing(packs, packAddress, false);
    }

    @Override
    public Pass spread() {
        Stream<Move> blocks = IntStream.range(0, placement.nodes().size())
                .boxed()
                .flatMap(node -> carried(node)
                        .map(seat -> Moves.copy(
                                packed(node, seat),
                                view.outputsAt(placement.nodes().get(node).get(seat) * blockBytes))));
        Moves moves = Moves.copies(Motion.FIXED, Motion.ROTATING, work.count(), blocks);
        return new Pass(Moves.NONE, false, moves, true);
    }

    /** Where nodes differ in size, a lane carries several blocks for the larger ones, and padding for the others. */
    private static long blocksPerNode(Placement placement, int seat) {
        return seat < placement.lanes() ? Math.ceilDiv(placement.mostSeats() - seat, placement.lanes()) : 0;
    }

    /** The seats of {@code node} whose blocks travel in this rank's lane. */
    private Stream<Integer> carried(int node) {
        return IntStream.range(0, placement.nodes().get(node).size())
                .filter(seat -> seat % placement.lanes() == view.seat())
                .boxed();
    }

    private long packed(int node, int seat) {
        return packAddress + (node * blocksPerNode(placement, view.seat()) + seat / placement.lanes()) * blockBytes;
    }
}
