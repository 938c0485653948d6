package collbench.core.direct;

import collbench.core.backend.Operation;
import collbench.core.collective.Workload;
import collbench.core.direct.Access.Mover;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs one pass for each member of a thread, in lockstep. The passes differ only in their moves. */
final class PassOperation implements Operation {
    private final Meeting meeting;
    private final Mover[] staging;
    private final Mover[] moving;
    private final boolean meetsBefore;
    private final boolean meetsAfter;
    private final long strideBytes;

    PassOperation(Meeting meeting, List<Access> accesses, List<Pass> passes, Workload work) {
        this.meeting = meeting;
        this.staging = compile(accesses, passes.stream().map(Pass::staging).toList(), work);
        this.moving = compile(accesses, passes.stream().map(Pass::moves).toList(), work);
        this.meetsBefore = passes.getFirst().meetsBefore();
        this.meetsAfter = passes.getFirst().meetsAfter();
        this.strideBytes = work.bytes();
    }

    @Override
    public void issue(int slot) {
        long rotationBytes = slot * strideBytes;
        long half = meeting.nextHalf();
        for (Mover mover : staging) {
            mover.run(rotationBytes, half);
        }
        if (meetsBefore) {
            meeting.meet();
        }
        for (Mover mover : moving) {
            mover.run(rotationBytes, half);
        }
        if (meetsAfter) {
            meeting.meet();
        }
    }

    @Override
    public void close() {
        Stream.of(staging, moving).flatMap(Stream::of).forEach(Mover::close);
        meeting.verify();
    }

    private static Mover[] compile(List<Access> accesses, List<Moves> moves, Workload work) {
        return IntStream.range(0, moves.size())
                .filter(local ->
                        moves.get(local).count() > 0 && !moves.get(local).list().isEmpty())
                .mapToObj(local -> accesses.get(local).compile(moves.get(local), work))
                .toArray(Mover[]::new);
    }
}
