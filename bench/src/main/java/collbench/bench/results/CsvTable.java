package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import collbench.core.Sizes;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A header and its rows, as a tool wrote them or as a spreadsheet saved them again. */
public final class CsvTable {
    private static final Pattern HEADER = Pattern.compile(
            "(?i)(?=.*\\b(?:collective|rank_a)\\b)(?=.*\\b(?:time_us|busbw|numCycle))[^,;\t|]*+([,;\t|])");

    private static final Pattern WHOLE =
            Pattern.compile("-?\\d{1,18}(?:[.,]0{1,2})?|[1-9]\\d{0,2}(?:[.,' \\h]\\d{3}){1,5}");
    private static final Pattern WITH_POINT = decimal(",", "\\.");
    private static final Pattern WITH_COMMA = decimal("\\.", ",");
    private static final Pattern EITHER = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Set<String> NO_FIGURE = Set.of("", "n/a", "#n/a", "na", "nan", "-nan", "inf", "-inf", "null");

    private final List<String> header;
    private final List<Row> rows = new ArrayList<>();
    private boolean decimalComma;

    private CsvTable(List<String> header) {
        // A label's key is the user's text.
        this.header = header.stream()
                .map(String::strip)
                .map(name -> name.startsWith(ResultCsv.LABEL) ? name : name.toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Empty unless a header of ours or of rccl-tests is among the first lines. */
    static Optional<Character> separator(String head) {
        return separator(head.lines().limit(10), HEADER);
    }

    /** The first group of {@code header}, in the first of the lines that starts with a match. */
    public static Optional<Character> separator(Stream<String> lines, Pattern header) {
        return lines.filter(line -> !line.startsWith("# "))
                .map(header::matcher)
                .filter(Matcher::lookingAt)
                .map(match -> match.group(1).charAt(0))
                .findFirst();
    }

    /** A header that comes again starts another table. What stands above the first is a title. */
    public static List<CsvTable> read(LimitedInput in, char separator) throws IOException {
        List<CsvTable> tables = new ArrayList<>();
        String tooLong = "a row is longer than the limit of " + Sizes.format(LogLines.MAX_LINE_BYTES);
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(new InputStreamReader(in, UTF_8))) {
            in.allow(LogLines.MAX_LINE_BYTES, tooLong);
            for (CsvRecord record : csv) {
                in.allow(LogLines.MAX_LINE_BYTES, tooLong);
                List<String> cells = new ArrayList<>(record.getFields());
                cells.set(0, cells.getFirst().replace("\uFEFF", "").replace("\"", ""));
                if (isHeader(cells)) {
                    tables.add(new CsvTable(cells));
                } else if (!tables.isEmpty() && !cells.stream().allMatch(String::isBlank)) {
                    tables.getLast().add(record.getStartingLineNumber(), cells);
                }
            }
        } catch (CsvParseException e) {
            throw e.getCause() instanceof BenchException limit
                    ? limit
                    : BenchException.badInput("damaged CSV: " + e.getMessage());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        return tables;
    }

    private static boolean isHeader(List<String> cells) {
        return cells.stream().noneMatch(Cells::startsWithDigit)
                && cells.stream().anyMatch(cell -> cell.strip().matches("(?i)collective|rank_a"));
    }

    private static Pattern decimal(String thousands, String mark) {
        return Pattern.compile(
                "(?:\\d*+|[1-9]\\d{0,2}(?:[" + thousands + "'\\h]\\d{3})++)(?:" + mark + "\\d++)?(?:[eE][-+]?\\d++)?");
    }

    private void add(long line, List<String> cells) {
        rows.add(new Row(line, header, cells));
    }

    public boolean has(String column) {
        return header.contains(column);
    }

    public List<String> header() {
        return header;
    }

    public List<Row> rows() {
        return rows;
    }

    /** Takes a comma for the decimal mark if one of these columns has a figure that can mean nothing else. */
    void findDecimalMark(List<Row> named, List<String> figures) {
        decimalComma = named.stream()
                .flatMap(row -> figures.stream().map(row::text))
                .anyMatch(cell -> cell.contains(",")
                        && WITH_COMMA.matcher(cell).matches()
                        && !WITH_POINT.matcher(cell).matches());
    }

    /** A row's cells by the names of their columns. One that it lacks is empty. */
    public final class Row {
        private final long line;
        private final List<String> names;
        private final List<String> cells;

        private Row(long line, List<String> names, List<String> cells) {
            this.line = line;
            this.names = names;
            this.cells = cells;
        }

        public Row named(List<String> others) {
            return new Row(line, others, cells);
        }

        public List<String> cells() {
            return cells;
        }

        public long line() {
            return line;
        }

        /** Without the empty cells that a spreadsheet pads it with. */
        public int length() {
            int length = cells.size();
            while (length > 0 && cells.get(length - 1).isBlank()) {
                length--;
            }
            return length;
        }

        boolean reaches(String column) {
            return names.indexOf(column) < cells.size();
        }

        public String text(String column) {
            int index = names.indexOf(column);
            return index < 0 || index >= cells.size()
                    ? ""
                    : cells.get(index).replace('\u00A0', ' ').strip();
        }

        @Nullable
        Double figure(String column) {
            String cell = text(column);
            if (NO_FIGURE.contains(cell.toLowerCase(Locale.ROOT))) {
                return null;
            }
            String thousands = decimalComma ? "." : ",";
            if (cell.contains(thousands) && EITHER.matcher(cell).matches()) {
                throw refuse(column, "may or may not have decimals; save it without thousands separators");
            }
            Double value = (decimalComma ? WITH_COMMA : WITH_POINT)
                            .matcher(cell)
                            .matches()
                    ? Cells.number(
                            "0" + cell.replace(thousands, "").replace(',', '.').replaceAll("['\\h]", ""))
                    : null;
            if (value == null) {
                throw refuse(column, "is no number");
            }
            return value;
        }

        public long whole(String column, long absent) {
            String cell = text(column).replace('\u2212', '-');
            if (NO_FIGURE.contains(cell.toLowerCase(Locale.ROOT))) {
                return absent;
            }
            if (!WHOLE.matcher(cell).matches()) {
                throw refuse(
                        column,
                        cell.matches("[\\d.,]+[eE]\\+\\d+")
                                ? "was rounded by a spreadsheet; format the column as whole numbers, and save it again"
                                : "is no whole number");
            }
            return Long.parseLong(cell.replaceAll("[.,]0{1,2}$|[.,'\\h]", ""));
        }

        boolean flag(String column) {
            return switch (text(column).toLowerCase(Locale.ROOT)) {
                case "true", "yes", "1" -> true;
                case "false", "no", "0", "" -> false;
                default -> throw refuse(column, "is neither true nor false");
            };
        }

        public BenchException refuse(String column, String problem) {
            return BenchException.badInput("on line " + line + ", " + column + " '" + text(column) + "' " + problem);
        }

        BenchException damaged() {
            return BenchException.badInput(ParsedRun.damagedRow(line));
        }
    }
}
