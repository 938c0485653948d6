package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.core.result.RunResult;
import collbench.core.result.Tuning;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results of {@code tune} as CSV: a row for each collective and size. */
public final class TuneCsv {
    private static final String COLUMNS =
            "run library ranks hosts collective bytes default_us candidate candidate_us speedup low high outcome run_verdict";

    private TuneCsv() {}

    /** Numbers the runs from 1 and leaves {@code out} open. */
    public static void write(List<RunResult> runs, OutputStream out) throws IOException {
        try {
            CsvWriter csv = CsvWriter.builder().build(new OutputStreamWriter(out, UTF_8));
            csv.writeRecord(COLUMNS.split(" "));
            for (int i = 0; i < runs.size(); i++) {
                for (Tuning.Size size : requireNonNull(runs.get(i).tuning()).sizes()) {
                    csv.writeRecord(row(i + 1, runs.get(i), size));
                }
            }
            csv.flush();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static List<String> row(int number, RunResult run, Tuning.Size size) {
        Tuning tuning = requireNonNull(run.tuning());
        Optional<Tuning.Gain> gain = Optional.ofNullable(size.gain());
        return Stream.<@Nullable Object>of(
                        number,
                        tuning.library(),
                        run.ranks(),
                        tuning.hosts(),
                        size.collective(),
                        size.bytes(),
                        size.defaultUs(),
                        size.candidate(),
                        gain.map(Tuning.Gain::candidateUs).orElse(null),
                        gain.map(Tuning.Gain::speedup).orElse(null),
                        gain.map(Tuning.Gain::low).orElse(null),
                        gain.map(Tuning.Gain::high).orElse(null),
                        size.outcome().name().toLowerCase(Locale.ROOT),
                        run.verdict())
                .map(ResultCsv::cell)
                .toList();
    }
}
