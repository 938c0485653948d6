package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.result.Check;
import collbench.core.result.RunResult;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results of {@code certify} as CSV: a row for each check. */
public final class CheckCsv {
    private static final String COLUMNS =
            "run scope name hosts collective bytes measured_gb_s expected_gb_s expected_from passed retests note run_verdict";

    private CheckCsv() {}

    /** Numbers the runs from 1 and leaves {@code out} open. */
    public static void write(List<RunResult> runs, OutputStream out) throws IOException {
        try {
            CsvWriter csv = CsvWriter.builder().build(new OutputStreamWriter(out, UTF_8));
            csv.writeRecord(COLUMNS.split(" "));
            for (int run = 0; run < runs.size(); run++) {
                for (Check check : runs.get(run).allChecks()) {
                    csv.writeRecord(Stream.<@Nullable Object>of(
                                    run + 1,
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
                                    check.note(),
                                    runs.get(run).verdict())
                            .map(ResultCsv::cell)
                            .toList());
                }
            }
            csv.flush();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
