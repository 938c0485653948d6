package collbench.bench.results.trace;

import collbench.bench.text.Words;
import collbench.core.BenchException;
import java.util.ArrayList;
import java.util.List;

/** The files that gave no calls. Whether one is a stray or a mistake shows only once the others have been read. */
final class StrayFiles {
    static final String HOW_TO_RECORD = "To record a trace, run the job with NCCL_DEBUG=INFO"
            + " NCCL_DEBUG_SUBSYS=INIT,COLL NCCL_DEBUG_FILE=nccl.%h.%p.log; or export a trace from torch.profiler with CPU"
            + " activity and record_shapes=True; or dump the flight recorder with TORCH_NCCL_TRACE_BUFFER_SIZE=2000. A workload"
            + " CSV is UTF-8 text with the header collective,type,bytes,calls";

    private final List<String> withoutCalls = new ArrayList<>();
    private final List<String> unreadable = new ArrayList<>();
    private final List<String> badWorkloads = new ArrayList<>();

    void withoutCalls(String name) {
        withoutCalls.add(name);
    }

    void unreadable(String name, String reason) {
        unreadable.add(name + ": " + reason);
    }

    /** For a file that was meant as a workload CSV. */
    void badWorkload(String name, String reason) {
        unreadable(name, reason);
        badWorkloads.add(unreadable.getLast());
    }

    /** CSV files add up, so without one of them the workload would be another. */
    void refuseBadWorkloads() {
        if (!badWorkloads.isEmpty()) {
            throw BenchException.badInput(badWorkloads.getFirst());
        }
    }

    /** For when there is no other file. */
    BenchException refusal() {
        return BenchException.badInput(
                unreadable.isEmpty()
                        ? noCollectives() + ". " + HOW_TO_RECORD
                        : (badWorkloads.isEmpty() ? unreadable : badWorkloads).getFirst());
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        unreadable.forEach(file -> warnings.add("skipped " + file));
        if (!withoutCalls.isEmpty()) {
            warnings.add(noCollectives());
        }
        return warnings;
    }

    private String noCollectives() {
        return "found no collectives in " + Words.some(withoutCalls, 3, ", ");
    }
}
