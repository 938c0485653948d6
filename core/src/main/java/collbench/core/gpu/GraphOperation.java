package collbench.core.gpu;

import collbench.core.BenchException;
import collbench.core.backend.Operation;
import java.util.Arrays;

/** Work that was captured from each member's stream, and is launched again as a whole. */
final class GraphOperation implements Operation {
    private final GpuMemory[] gpus;
    private final long[] graphs;

    GraphOperation(GpuMemory[] gpus, Runnable issuing) {
        if (gpus[0].stream() == 0) {
            throw BenchException.badInput("-G cannot be used with -y 1: the null stream cannot be captured");
        }
        this.gpus = gpus;
        for (GpuMemory gpu : gpus) {
            gpu.gpu().beginCapture(gpu.stream());
        }
        issuing.run();
        this.graphs = Arrays.stream(gpus)
                .mapToLong(gpu -> gpu.gpu().endCapture(gpu.stream()))
                .toArray();
    }

    /** The slots are those that were captured. */
    @Override
    public void issue(int slot) {
        for (int local = 0; local < gpus.length; local++) {
            gpus[local].gpu().launchGraph(graphs[local], gpus[local].stream());
        }
    }

    @Override
    public void close() {
        for (int local = 0; local < gpus.length; local++) {
            gpus[local].gpu().destroyGraph(graphs[local]);
        }
    }
}
