package collbench.bench.results;

import collbench.core.BenchException;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** rccl-tests' CSV, which holds the records of its JSON under other headings. */
final class RcclCsv {
    static final String START = "numCycle,collective,";

    /** Only the columns that describe the job differ between builds, so a row's length tells its layout. */
    private static final Map<Integer, List<String>> NAMES_BY_LENGTH = Map.of(
            11, names("gpus"),
            13, names("ranks", "ranksPerNode", "gpusPerRank"),
            14, names("nodes", "ranks", "ranksPerNode", "gpusPerRank"));

    private RcclCsv() {}

    static List<RunResult> read(InputStream in) throws IOException {
        RcclRecords records = new RcclRecords();
        int length = 0;
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(in)) {
            for (CsvRecord row : csv) {
                if (row.getField(0).equals("numCycle")) {
                    length = 0;
                    continue;
                }
                // A row that was cut short could have the length of another layout.
                length = length == 0 ? row.getFieldCount() : length;
                List<String> names = NAMES_BY_LENGTH.get(length);
                if (names == null
                        || row.getFieldCount() != length
                        || !row.getField(length - 5).matches("[01]")) {
                    throw BenchException.badInput(
                            "the row on line " + row.getStartingLineNumber() + " is cut short or damaged");
                }
                ObjectNode record = JsonNodeFactory.instance.objectNode();
                for (int i = 0; i < length; i++) {
                    record.put(names.get(i), row.getField(i));
                }
                records.add(record);
            }
        } catch (CsvParseException e) {
            throw BenchException.badInput("damaged CSV: " + e.getMessage());
        }
        return records.finish();
    }

    private static List<String> names(String... ofJob) {
        return Stream.of(
                        List.of("numCycle", "name"),
                        List.of(ofJob),
                        List.of("size", "type", "redop", "inPlace", "time", "algBw", "busBw", "wrong"))
                .flatMap(List::stream)
                .toList();
    }
}
