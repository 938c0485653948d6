package collbench.core.direct;

import collbench.core.backend.Memory;
import collbench.core.backend.Operation;
import collbench.core.collective.Workload;
import collbench.core.direct.Access.Mover;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Ranks meet on the host, each after its stream has drained. No kernel ever waits for another, so this also serves
 * ranks that share a GPU, whose kernels need not run at the same time.
 */
final class HostRendezvous implements Rendezvous {
    private final Flags flags;
    private final Memory[] memories;
    private final List<Access> accesses;
    private final List<List<Long>> stages;

    HostRendezvous(Flags flags, List<Memory> memories, List<Access> accesses, List<List<Long>> stages) {
        this.flags = flags;
        this.memories = memories.toArray(Memory[]::new);
        this.accesses = accesses;
        this.stages = stages;
    }

    @Override
    public List<Long> stages(int local) {
        return stages.get(local);
    }

    @Override
    public Operation compile(List<Pass> passes, Workload work) {
        Mover[] staging = compile(passes, Pass::staging, work);
        Mover[] moving = compile(passes, Pass::moves, work);
        boolean meetsBefore = passes.getFirst().meetsBefore();
        boolean meetsAfter = passes.getFirst().meetsAfter();
        long strideBytes = work.bytes();
        return new Operation() {
            @Override
            public void issue(int slot) {
                long rotationBytes = slot * strideBytes;
                long half = flags.nextHalf();
                for (Mover mover : staging) {
                    mover.run(rotationBytes, half);
                }
                if (meetsBefore) {
                    meet();
                }
                for (Mover mover : moving) {
                    mover.run(rotationBytes, half);
                }
                if (meetsAfter) {
                    meet();
                }
            }

            @Override
            public void close() {
                Stream.of(staging, moving).flatMap(Stream::of).forEach(Mover::close);
            }
        };
    }

    private Mover[] compile(List<Pass> passes, Function<Pass, Moves> part, Workload work) {
        List<Mover> movers = new ArrayList<>();
        for (int local = 0; local < passes.size(); local++) {
            Moves moves = part.apply(passes.get(local));
            if (moves.count() > 0 && !moves.list().isEmpty()) {
                movers.add(accesses.get(local).compile(moves, work));
            }
        }
        return movers.toArray(Mover[]::new);
    }

    private void meet() {
        for (Memory memory : memories) {
            memory.synchronize();
        }
        flags.meet();
    }
}
