package collbench.bench.timing;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.bench.watch.Progress;
import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.gpu.SharedLibrary;
import collbench.core.gpu.Unpacking;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The same batch as {@link TimedLoop}, with the barrier, the clock and the loop all in C. */
public final class CLoop implements Batch {
    private final Progress progress;
    /** C reads it, so it must live as long as the call that holds its address. */
    private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, 4L * NativeCall.ARGUMENTS);

    private final NativeCall batch;
    private long batchNs;

    public CLoop(
            MemorySegment function,
            Progress progress,
            NativeCall barrier,
            NativeCall collective,
            int operations,
            int slots,
            long strideBytes) {
        this.progress = progress;
        MemorySegment second = words.asSlice(words.byteSize() / 2).copyFrom(MemorySegment.ofArray(collective.words()));
        words.copyFrom(MemorySegment.ofArray(barrier.words()));
        this.batch = new NativeCall(
                function,
                barrier.functionAddress(),
                words.address(),
                collective.functionAddress(),
                second.address(),
                operations,
                slots,
                strideBytes);
    }

    /** Loads the C function from the jar. */
    public static MemorySegment function() {
        String name = "libcollbench_loop.so";
        return Unpacking.fromJar(
                        CLoop.class, name, file -> SharedLibrary.open("cannot load " + name, List.of(file.toString())))
                .find("collbench_batch")
                .orElseThrow();
    }

    @Override
    public long runNs() {
        progress.beginWaiting();
        batchNs = batch.invokeWide(0);
        progress.endWaiting();
        java.lang.ref.Reference.reachabilityFence(words);
        if (batchNs < 0) {
            throw BenchException.badEnvironment("MPI reported an error in the C loop");
        }
        return batchNs;
    }

    @Override
    public long issueNs() {
        return batchNs;
    }
}
