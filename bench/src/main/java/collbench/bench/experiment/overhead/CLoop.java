package collbench.bench.experiment.overhead;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.bench.engine.timing.Batch;
import collbench.bench.engine.watch.Progress;
import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.gpu.SharedLibrary;
import collbench.core.host.Unpacking;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The same batch as {@link TimedLoop}, with the barrier, the clock and the loop all in C. */
public final class CLoop implements Batch {
    private final Progress progress;
    private final NativeCall batch;
    private long batchNs;

    /** The arguments that C reads live in {@code arena}. */
    public CLoop(
            Arena arena,
            MemorySegment function,
            Progress progress,
            NativeCall barrier,
            NativeCall collective,
            int operations,
            int slots,
            long strideBytes) {
        this.progress = progress;
        this.batch = new NativeCall(
                function,
                barrier.functionAddress(),
                arena.allocateFrom(JAVA_LONG, barrier.words()).address(),
                collective.functionAddress(),
                arena.allocateFrom(JAVA_LONG, collective.words()).address(),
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
