package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.results.CsvTable;
import collbench.bench.results.LimitedInput;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.collective.Barrier;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A workload as CSV: typed by hand, printed by {@code replay --dry-run}, or saved again by a spreadsheet. */
public final class WorkloadCsv {
    static final int MAX_RANKS = 1 << 24;

    private static final long MAX_BYTES = 16 << 20;

    /** 1.024K is 1024K to some spreadsheets, and 1048 bytes to others. */
    private static final Pattern WITH_UNIT = Pattern.compile("(?i)\\d++(?:[.,](?!\\d{3}\\D)\\d++)? ?(?:[KMGT]i?B?|B)");

    private static final Pattern AMBIGUOUS = Pattern.compile("(?i)\\d[\\d.,]*[.,]\\d{3} ?(?:[KMGT]i?B?|B)");

    private WorkloadCsv() {}

    /** The header and the rows, each with its line end. {@link WorkloadFiles} reads it back as the same rows. */
    public static String text(JobWorkload workload) {
        return workload.rows().stream()
                .map(row -> row.collective().label() + "," + row.type().label() + "," + row.bytes() + ","
                        + row.calls() + ","
                        + (row.groupSize() == Row.ALL_RANKS ? "," : row.groupSize() + "," + row.groupStride()) + "\n")
                .collect(Collectors.joining("", String.join(",", WorkloadHeader.COLUMNS) + "\n", ""));
    }

    /** A short name that workloads with the same rows share, in whatever order. */
    public static String digest(JobWorkload workload) {
        String rows = text(workload).lines().sorted().collect(Collectors.joining("\n"));
        return UUID.nameUUIDFromBytes(rows.getBytes(UTF_8)).toString().substring(0, 8);
    }

    static List<Row> read(LimitedInput in, char separator) throws IOException {
        if (in.peek((int) MAX_BYTES + 1).length > MAX_BYTES) {
            throw BenchException.badInput("a workload CSV is larger than the limit of " + Sizes.format(MAX_BYTES));
        }
        List<Row> rows = new ArrayList<>();
        // With a last line end, a quote that is never closed always takes one in.
        InputStream ended = new SequenceInputStream(in, new ByteArrayInputStream(new byte[] {'\n'}));
        for (CsvTable table :
                CsvTable.read(LimitedInput.of(ended, MAX_BYTES + 1, UnaryOperator.identity()), separator)) {
            List<String> columns = WorkloadHeader.columns(table);
            for (CsvTable.Row written : table.rows()) {
                CsvTable.Row row = written.named(columns);
                checkQuotes(row, columns, separator);
                if (row.text(columns.getFirst()).startsWith("#")) {
                    continue;
                }
                checkLeadingZeros(row);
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

    /** A remark may span lines, unless it has swallowed a row. */
    private static void checkQuotes(CsvTable.Row row, List<String> columns, char separator) {
        for (int i = 0; i < row.cells().size(); i++) {
            String cell = row.cells().get(i);
            boolean ours = i < columns.size() && WorkloadHeader.COLUMNS.contains(columns.get(i));
            if (ours ? cell.contains("\n") : cell.lines().skip(1).anyMatch(line -> looksLikeARow(line, separator))) {
                throw BenchException.badInput(
                        "on line " + row.line() + ", a quote is not closed; close it or remove it");
            }
        }
    }

    private static boolean looksLikeARow(String line, char separator) {
        String[] cells = line.split(Pattern.quote(String.valueOf(separator)), -1);
        return cells.length >= WorkloadHeader.REQUIRED.size()
                && Stream.of(cells)
                        .anyMatch(cell -> Collectives.find(cell.strip()).isPresent());
    }

    /** Without quotes, 4,096 is two cells, and moves the rest of its row along. That may still read as a row. */
    private static void checkLeadingZeros(CsvTable.Row row) {
        for (String column : List.of("bytes", "calls", "group_size", "group_stride")) {
            if (row.text(column).matches("0\\d.*")) {
                throw row.refuse(
                        column,
                        "has a leading zero, so a thousands separator has probably split a number; write 4096, not 4,096");
            }
        }
    }

    private static Row row(CsvTable.Row row) {
        for (String column : WorkloadHeader.REQUIRED) {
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
        if (collective.hasSize() && bytes <= 0) {
            throw row.refuse("bytes", "must be more than 0");
        }
        if (collective.hasSize() && bytes % type.bytes() != 0) {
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
        String text = row.text("bytes");
        if (WITH_UNIT.matcher(text).matches()) {
            return onLine(row, () -> Sizes.parse(text.replace(',', '.')));
        }
        if (AMBIGUOUS.matcher(text).matches()) {
            throw row.refuse(
                    "bytes",
                    "may have decimals or a thousands separator; write the exact number of bytes, as --dry-run prints it");
        }
        if (!text.matches("[-\\u2212\\d.,'\\h]+(?:[eE]\\+\\d+)?")) {
            throw row.refuse("bytes", "is not a size; write it as 4096, 64K or 25M");
        }
        return number(row, "bytes", -Long.MAX_VALUE, 1L << 60);
    }

    private static long number(CsvTable.Row row, String column, long least, long most) {
        if (row.text(column).replaceAll("[.,'\\h]", "").matches("\\d{19,}")) {
            throw row.refuse(column, "is too large");
        }
        long value = row.whole(column, Long.MIN_VALUE);
        if (value == Long.MIN_VALUE) {
            throw row.refuse(column, "is no whole number");
        }
        if (value < least || value > most) {
            throw row.refuse(
                    column, value < least ? "must be at least " + least : "is too large; it must be at most " + most);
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
