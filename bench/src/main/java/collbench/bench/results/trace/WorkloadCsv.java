package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.results.CsvTable;
import collbench.bench.results.LimitedInput;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.Spelling;
import collbench.core.collective.Barrier;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A workload as CSV: typed by hand, printed by {@code replay --dry-run}, or saved again by a spreadsheet. */
public final class WorkloadCsv {
    static final int MAX_RANKS = 1 << 24;

    private static final List<String> COLUMNS =
            List.of("collective", "type", "bytes", "calls", "group_size", "group_stride");
    private static final int REQUIRED_COLUMNS = 4;
    private static final long MAX_BYTES = 16 << 20;
    private static final Pattern HEADER =
            Pattern.compile("(?i)(?=(?:.*[,;\t|])?\\W*collective[\"\\h]*(?:[,;\t|]|$))[^,;\t|]*+([,;\t|])");

    /** 1.024K is 1024K to some spreadsheets, and 1048 bytes to others. */
    private static final Pattern WITH_UNIT = Pattern.compile("(?i)\\d++(?:[.,](?!\\d{3}\\D)\\d++)? ?(?:[KMGT]i?B?|B)");

    private WorkloadCsv() {}

    /** The header and the rows, each with its line end. {@link WorkloadFiles} reads it back as the same rows. */
    public static String text(JobWorkload workload) {
        return workload.rows().stream()
                .map(row -> row.collective().label() + "," + row.type().label() + "," + row.bytes() + ","
                        + row.calls() + ","
                        + (row.groupSize() == Row.ALL_RANKS ? "," : row.groupSize() + "," + row.groupStride()) + "\n")
                .collect(Collectors.joining("", String.join(",", COLUMNS) + "\n", ""));
    }

    /** A short name that workloads with the same rows share, in whatever order. */
    public static String digest(JobWorkload workload) {
        String rows = text(workload).lines().sorted().collect(Collectors.joining("\n"));
        return UUID.nameUUIDFromBytes(rows.getBytes(UTF_8)).toString().substring(0, 8);
    }

    /** Empty unless the start of a file has a header with the column {@code collective}. */
    static Optional<Character> separator(String head) {
        return CsvTable.separator(head.lines().filter(line -> line.length() < 1000), HEADER);
    }

    static List<Row> read(LimitedInput in, char separator) throws IOException {
        if (in.peek((int) MAX_BYTES + 1).length > MAX_BYTES) {
            throw BenchException.badInput("a workload CSV is larger than the limit of " + Sizes.format(MAX_BYTES));
        }
        List<Row> rows = new ArrayList<>();
        for (CsvTable table : CsvTable.read(in, separator)) {
            checkHeader(table);
            for (CsvTable.Row row : table.rows()) {
                if (row.text(table.header().getFirst()).startsWith("#")) {
                    continue;
                }
                if (row.length() > table.header().size()) {
                    throw BenchException.badInput("line " + row.line() + " has more cells than the header;"
                            + " write numbers without thousands separators");
                }
                rows.add(row(row));
            }
        }
        rows.removeIf(row -> row.calls() == 0);
        if (rows.isEmpty()) {
            throw BenchException.badInput("the workload has no calls; add a row such as all_reduce,float,25M,12");
        }
        return rows;
    }

    /** Other columns are the user's own, but one that was meant as ours must not be passed over. */
    private static void checkHeader(CsvTable table) {
        if (table.has("time_us") || table.has("busbw")) {
            throw BenchException.badInput("it is the CSV of a result, and no workload");
        }
        for (String column : COLUMNS) {
            if (table.header().indexOf(column) != table.header().lastIndexOf(column)) {
                throw BenchException.badInput("the header has the column " + column + " twice");
            }
            if (table.has(column)) {
                continue;
            }
            List<String> others = table.header().stream()
                    .filter(name -> !COLUMNS.contains(name))
                    .toList();
            Optional<String> meant = Spelling.nearest(column, others, 2)
                    .or(() -> others.stream()
                            .filter(name -> column.equals("group_" + name) && !name.equals("size"))
                            .findFirst());
            if (meant.isPresent() || COLUMNS.indexOf(column) < REQUIRED_COLUMNS) {
                throw BenchException.badInput("the header lacks the column " + column
                        + meant.map(name -> " (it has '" + name + "')").orElse("") + "; a workload's header is "
                        + String.join(",", COLUMNS));
            }
        }
    }

    private static Row row(CsvTable.Row row) {
        for (String column : COLUMNS.subList(0, REQUIRED_COLUMNS)) {
            boolean optional =
                    column.matches("type|bytes") && row.text("collective").equalsIgnoreCase(Barrier.LABEL);
            if (row.text(column).isEmpty() && !optional) {
                throw BenchException.badInput("on line " + row.line() + ", " + column + " is empty");
            }
        }
        Collective collective = onLine(row, () -> Collectives.named(row.text("collective")));
        DataType type =
                row.text("type").isEmpty() ? DataType.FLOAT : onLine(row, () -> TypeNames.named(row.text("type")));
        long bytes = row.text("bytes").isEmpty() ? 0 : bytes(row);
        if (!collective.hasSize() && bytes != 0) {
            throw row.refuse("bytes", "must be 0 for " + collective.label());
        }
        if (collective.hasSize() && (bytes == 0 || bytes % type.bytes() != 0)) {
            throw row.refuse("bytes", "is not one or more whole elements of " + type.label());
        }
        long calls = number(row, "calls", 0, Long.MAX_VALUE);
        if (Math.multiplyHigh(bytes, calls) != 0 || bytes * calls < 0) {
            throw row.refuse("calls", "is too many for so many bytes");
        }
        int stride = row.text("group_stride").isEmpty() ? 1 : (int) number(row, "group_stride", 1, MAX_RANKS);
        if (row.text("group_size").isEmpty() || row.text("group_size").equalsIgnoreCase("all")) {
            if (stride != 1) {
                throw row.refuse("group_stride", "needs a group_size");
            }
            return new Row(collective, type, bytes, calls, Row.ALL_RANKS, 1);
        }
        int size = (int) number(row, "group_size", 2, MAX_RANKS);
        if ((long) size * stride > MAX_RANKS) {
            throw row.refuse("group_stride", "needs more ranks than the limit of " + MAX_RANKS);
        }
        return new Row(collective, type, bytes, calls, size, stride);
    }

    private static long bytes(CsvTable.Row row) {
        return WITH_UNIT.matcher(row.text("bytes")).matches()
                ? onLine(row, () -> Sizes.parse(row.text("bytes").replace(',', '.')))
                : number(row, "bytes", 0, 1L << 60);
    }

    private static long number(CsvTable.Row row, String column, long least, long most) {
        long value = row.whole(column, Long.MIN_VALUE);
        if (value == Long.MIN_VALUE) {
            throw row.refuse(column, "is no whole number");
        }
        if (value < least || value > most) {
            throw row.refuse(column, value < least ? "must be at least " + least : "must be at most " + most);
        }
        return value;
    }

    private static <T> T onLine(CsvTable.Row row, Supplier<T> cell) {
        try {
            return cell.get();
        } catch (BenchException e) {
            throw BenchException.badInput("on line " + row.line() + ", " + e.getMessage());
        }
    }
}
