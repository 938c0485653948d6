package collbench.bench.cluster;

import collbench.bench.output.SweepOutputs;
import collbench.bench.watch.Timeouts;
import collbench.core.backend.BackendOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The job that a command asks for.
 *
 * @param backend a backend's label, or {@link #AUTO}
 * @param options their memory may still be {@link #AUTO}
 * @param gpusPerThread {@code -g}, whose mere presence insists on a GPU
 * @param rdmaRequired {@code --network rdma}
 */
public record Request(
        List<String> arguments,
        String backend,
        BackendOptions options,
        int threads,
        OptionalInt gpusPerThread,
        Optional<Split> split,
        Timeouts timeouts,
        boolean rdmaRequired,
        Map<String, String> labels,
        SweepOutputs outputs) {
    public static final String AUTO = "auto";

    public Request withBackend(String label) {
        return new Request(
                arguments, label, options, threads, gpusPerThread, split, timeouts, rdmaRequired, labels, outputs);
    }
}
