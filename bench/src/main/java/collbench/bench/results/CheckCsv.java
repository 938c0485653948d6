package collbench.bench.results;

import collbench.core.result.Check;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results of {@code certify} as CSV: a row for each check. */
public final class CheckCsv {
    private static final String COLUMNS =
            "scope name hosts collective bytes measured_gb_s expected_gb_s expected_from passed retests note";

    private CheckCsv() {}

    public static void write(List<RunResult> runs, OutputStream out) throws IOException {
        new RunRows<Check>(COLUMNS, RunResult::allChecks, (_, check) -> cells(check)).write(runs, out);
    }

    private static Stream<@Nullable Object> cells(Check check) {
        return Stream.<@Nullable Object>of(
                check.scope(),
                check.name(),
                String.join(" ", check.hosts()),
                check.collective(),
                check.bytes(),
                check.measuredGbS(),
                check.expectedGbS(),
                check.expectedFrom(),
                check.passed(),
                check.retests(),
                check.note());
    }
}
