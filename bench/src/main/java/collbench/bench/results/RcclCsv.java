package collbench.bench.results;

import collbench.core.result.RunResult;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** rccl-tests' CSV, which holds the records of its JSON under other headings. */
final class RcclCsv {
    /** Only the columns that describe the job differ between builds, so a row's length tells its layout. */
    private static final Map<Integer, List<String>> NAMES_BY_LENGTH = Map.of(
            11, names("gpus"),
            13, names("ranks", "rankspernode", "gpusperrank"),
            14, names("nodes", "ranks", "rankspernode", "gpusperrank"));

    private RcclCsv() {}

    static List<RunResult> read(CsvTable table) {
        if (table.rows().isEmpty()) {
            return List.of();
        }
        // A later row that was cut short could have the length of another layout.
        int length = table.rows().getFirst().length();
        List<String> header =
                table.header().stream().filter(name -> !name.isEmpty()).toList();
        // Some builds leave a column out of the header.
        List<String> names = header.size() == length && header.containsAll(names())
                ? table.header()
                : NAMES_BY_LENGTH.getOrDefault(length, List.of());
        List<CsvTable.Row> rows =
                table.rows().stream().map(row -> row.named(names)).toList();
        table.findDecimalMark(rows, List.of("time", "algbw", "busbw"));
        RcclRecords records = new RcclRecords();
        for (CsvTable.Row row : rows) {
            if (row.length() != length || !row.text("inplace").matches("[01]([.,]0+)?")) {
                throw row.damaged();
            }
            ObjectNode record = JsonNodeFactory.instance
                    .objectNode()
                    .put("name", row.text("collective"))
                    .put("nodes", row.whole("nodes", row.whole("ranks", 1) / Math.max(1, row.whole("rankspernode", 1))))
                    .put("gpus", row.whole("gpus", row.whole("ranks", 0) * row.whole("gpusperrank", 1)))
                    .put("size", row.whole("size", -1))
                    .put("type", row.text("type"))
                    .put("redop", row.text("redop"))
                    .put("inPlace", row.whole("inplace", 0))
                    .put("time", row.figure("time"))
                    .put("algBw", row.figure("algbw"))
                    .put("busBw", row.figure("busbw"))
                    .put("wrong", row.figure("#wrong"));
            if (!records.add(record)) {
                throw row.damaged();
            }
        }
        return records.finish();
    }

    private static List<String> names(String... ofJob) {
        return Stream.of(
                        List.of("numcycle", "collective"),
                        List.of(ofJob),
                        List.of("size", "type", "redop", "inplace", "time", "algbw", "busbw", "#wrong"))
                .flatMap(List::stream)
                .toList();
    }
}
