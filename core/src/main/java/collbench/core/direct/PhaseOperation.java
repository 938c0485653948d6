package collbench.core.direct;

import collbench.core.backend.Operation;
import collbench.core.collective.Workload;
import collbench.core.direct.PeerAccess.CompiledBatch;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs one phase for each member of a thread, in lockstep. The phases differ only in their batches. */
final class PhaseOperation implements Operation {
    private final NodeBarrier barrier;
    private final CompiledBatch[] staging;
    private final CompiledBatch[] exchange;
    private final boolean barrierBefore;
    private final boolean barrierAfter;
    private final long strideBytes;

    PhaseOperation(NodeBarrier barrier, List<PeerAccess> accesses, List<Phase> phases, Workload work) {
        this.barrier = barrier;
        this.staging = compile(accesses, phases.stream().map(Phase::staging).toList(), work);
        this.exchange = compile(accesses, phases.stream().map(Phase::batch).toList(), work);
        this.barrierBefore = phases.getFirst().barrierBefore();
        this.barrierAfter = phases.getFirst().barrierAfter();
        this.strideBytes = work.bytes();
    }

    @Override
    public void issue(int slot) {
        long rotationBytes = slot * strideBytes;
        long half = barrier.nextHalf();
        for (CompiledBatch batch : staging) {
            batch.run(rotationBytes, half);
        }
        if (barrierBefore) {
            barrier.arriveAndWait();
        }
        for (CompiledBatch batch : exchange) {
            batch.run(rotationBytes, half);
        }
        if (barrierAfter) {
            barrier.arriveAndWait();
        }
    }

    @Override
    public void close() {
        Stream.of(staging, exchange).flatMap(Stream::of).forEach(CompiledBatch::close);
        barrier.verify();
    }

    private static CompiledBatch[] compile(List<PeerAccess> accesses, List<ReduceCopyBatch> batches, Workload work) {
        return IntStream.range(0, batches.size())
                .filter(member -> batches.get(member).count() > 0
                        && !batches.get(member).list().isEmpty())
                .mapToObj(member -> accesses.get(member).compile(batches.get(member), work))
                .toArray(CompiledBatch[]::new);
    }
}
