package collbench.bench.results.trace;

import collbench.bench.results.CsvTable;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.Spelling;
import collbench.core.collective.Collectives;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The header of a workload CSV, and how it differs from the first line of any other table. */
final class WorkloadHeader {
    static final List<String> COLUMNS = List.of("collective", "type", "bytes", "calls", "group_size", "group_stride");
    static final List<String> REQUIRED = COLUMNS.subList(0, 4);

    private static final String ADVICE = "; a workload's header is " + String.join(",", COLUMNS);
    private static final int LONGEST = 1000;
    private static final Pattern HEADER =
            Pattern.compile("(?i)(?=(?:.*[,;\t|])?\\W*collective[\"\\h]*(?:[,;\t|]|$))[^,;\t|]*+([,;\t|])");

    /** Of a table that has a column {@code collective}, but was never meant as a workload. */
    static final class OtherTable extends BenchException {
        private static final long serialVersionUID = 1L;

        OtherTable(String message) {
            super(ExitStatus.BAD_INPUT, message);
        }
    }

    private WorkloadHeader() {}

    /** Empty unless the start of a file has a header with the column {@code collective}. */
    static Optional<Character> separator(String head) {
        return CsvTable.separator(head.lines().filter(line -> line.length() < LONGEST), HEADER);
    }

    /** For a file with no {@link #separator}: what is wrong, if its first line shows that it was meant as a workload. */
    static Optional<String> fault(String head) {
        String first = head.replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .findFirst()
                .filter(line -> line.length() < LONGEST)
                .orElse("");
        List<String> cells = Stream.of(first.replace("\"", "").split("[,;\t|]"))
                .map(String::strip)
                .toList();
        if (cells.size() > 2
                && Collectives.find(cells.getFirst()).isPresent()
                && cells.stream().anyMatch(cell -> cell.matches("\\d.*"))) {
            return Optional.of("the header is missing" + ADVICE);
        }
        if (isMeantAsOurs(cells.stream().map(WorkloadHeader::column).toList())) {
            return Optional.of("the header lacks the column collective" + ADVICE);
        }
        return isMeantAsOurs(Stream.of(first.split(" +"))
                                .map(WorkloadHeader::column)
                                .toList())
                        && first.split(" +").length <= COLUMNS.size()
                ? Optional.of("the header has no commas" + ADVICE)
                : Optional.empty();
    }

    /** The columns in our spelling. Others are the user's own, but one that was meant as ours must not be passed over. */
    static List<String> columns(CsvTable table) {
        if (table.has("time_us") || table.has("busbw")) {
            throw new OtherTable("it is the CSV of a result, and no workload");
        }
        List<String> names = table.header().stream().map(WorkloadHeader::column).toList();
        List<String> others =
                names.stream().filter(name -> !COLUMNS.contains(name)).toList();
        for (String column : COLUMNS) {
            if (names.indexOf(column) != names.lastIndexOf(column)) {
                throw refuse(names, "the header has the column " + column + " twice");
            }
            if (names.contains(column)) {
                continue;
            }
            Optional<String> meant = Spelling.nearest(column, others, 2)
                    .or(() -> others.stream()
                            .filter(name -> column.equals("group_" + name) && !name.equals("size"))
                            .findFirst());
            if (meant.isPresent() || REQUIRED.contains(column)) {
                throw refuse(
                        names,
                        "the header lacks the column " + column
                                + meant.map(name -> " (it has '" + name + "')").orElse("") + ADVICE);
            }
        }
        return names;
    }

    private static BenchException refuse(List<String> names, String message) {
        return isMeantAsOurs(names) ? BenchException.badInput(message) : new OtherTable(message);
    }

    private static boolean isMeantAsOurs(List<String> names) {
        return REQUIRED.stream().filter(names::contains).count() >= REQUIRED.size() - 1;
    }

    /** {@code Group Size}, {@code group-size} and {@code groupsize} are all {@code group_size}. */
    private static String column(String name) {
        String letters = name.replaceAll("[\\h_.-]", "");
        return COLUMNS.stream()
                .filter(column -> column.replace("_", "").equalsIgnoreCase(letters))
                .findFirst()
                .orElse(name);
    }
}
