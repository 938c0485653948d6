package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.result.RunResult;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CSV of a command whose rows are no points. Each row starts with its run's number, and ends with its verdict. */
record RunRows<T>(String columns, Function<RunResult, List<T>> rowsOf, CellsOf<T> cells) {
    interface CellsOf<T> {
        Stream<@Nullable Object> of(RunResult run, T row);
    }

    /** Numbers the runs from 1 and leaves {@code out} open. */
    void write(List<RunResult> runs, OutputStream out) throws IOException {
        try {
            CsvWriter csv = CsvWriter.builder().build(new OutputStreamWriter(out, UTF_8));
            csv.writeRecord(("run " + columns + " run_verdict").split(" "));
            for (int i = 0; i < runs.size(); i++) {
                RunResult run = runs.get(i);
                for (T row : rowsOf.apply(run)) {
                    CsvWriter.CsvWriterRecord line = csv.writeRecord().writeField(ResultCsv.cell(i + 1));
                    cells.of(run, row).map(ResultCsv::cell).forEach(line::writeField);
                    line.writeField(ResultCsv.cell(run.verdict())).endRecord();
                }
            }
            csv.flush();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
