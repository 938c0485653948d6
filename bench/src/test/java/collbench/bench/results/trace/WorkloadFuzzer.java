package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** Jazzer's target. Any bytes must be refused with a cause, or give a workload whose CSV reads back as the same rows. */
public final class WorkloadFuzzer {
    private WorkloadFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        JobWorkload workload;
        try {
            workload = read(input);
        } catch (BenchException | IOException refused) {
            return;
        }
        WorkloadSummary.lines(workload);
        if (!workload.rows().isEmpty()
                && !read(WorkloadCsv.text(workload).getBytes(UTF_8)).rows().equals(workload.rows())) {
            throw new AssertionError("the CSV reads back as other rows than " + workload.rows());
        }
    }

    private static JobWorkload read(byte[] input) throws IOException {
        WorkloadReader reader = new WorkloadReader();
        reader.read("trace", new ByteArrayInputStream(input));
        return reader.finish();
    }
}
