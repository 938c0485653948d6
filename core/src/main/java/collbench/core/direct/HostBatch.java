package collbench.core.direct;

import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.direct.ReduceCopyBatch.ReduceCopy;
import collbench.core.host.HostReducer;
import collbench.core.host.Memcpy;
import collbench.core.host.NativeSum;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Carries out reduce-copies in host memory, each with the loop that suits it. */
final class HostBatch implements PeerAccess.CompiledBatch {
    /** A piece of a source stays in the cache while it is copied to one target after another. */
    private static final long PIECE_BYTES = 128 << 10;

    /** A rank that writes this much would not keep it in its core's cache, so fetching the old contents is waste. */
    private static final long STREAMING_BYTES = 1 << 20;

    private interface Loop {
        void run(long sourceShift, long targetShift);
    }

    private final ReduceCopyBatch batch;
    private final Loop[] loops;

    HostBatch(ReduceCopyBatch batch, Workload work) {
        this.batch = batch;
        this.loops =
                batch.list().stream().map(reduceCopy -> loop(reduceCopy, work)).toArray(Loop[]::new);
    }

    @Override
    public void run(long rotationBytes, long stageOffsetBytes) {
        long sourceShift = batch.from().shift(rotationBytes, stageOffsetBytes);
        long targetShift = batch.to().shift(rotationBytes, stageOffsetBytes);
        for (Loop loop : loops) {
            loop.run(sourceShift, targetShift);
        }
    }

    private Loop loop(ReduceCopy reduceCopy, Workload work) {
        long[] sources = array(reduceCopy.sources());
        long[] targets = array(reduceCopy.targets());
        long bytes = batch.count() * work.type().bytes();
        // In place, the targets are in the cache already.
        boolean streams = bytes * targets.length * batch.list().size() >= STREAMING_BYTES
                && Collections.disjoint(reduceCopy.sources(), reduceCopy.targets());
        // A copy is the sum of one source, but memcpy is the faster within the cache.
        boolean copies = sources.length == 1;
        Optional<NativeSum> sum = copies
                ? NativeSum.of(DataType.UINT8, ReduceOp.SUM, sources, targets, true)
                        .filter(_ -> streams)
                : NativeSum.of(work.type(), work.op(), sources, targets, streams);
        if (sum.isPresent()) {
            NativeSum bound = sum.get();
            return (from, to) -> bound.run(bytes, from, to);
        }
        if (copies) {
            return (from, to) -> copy(targets, to, sources[0] + from, bytes);
        }
        HostReducer reducer = new HostReducer(work.type(), work.op());
        return (from, to) -> reducer.fold(targets, to, sources, from, batch.count(), batch.divisor());
    }

    private static void copy(long[] targets, long targetShift, long source, long bytes) {
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            long piece = Math.min(PIECE_BYTES, bytes - done);
            for (long target : targets) {
                Memcpy.copy(target + targetShift + done, source + done, piece);
            }
        }
    }

    private static long[] array(List<Long> addresses) {
        return addresses.stream().mapToLong(Long::longValue).toArray();
    }
}
