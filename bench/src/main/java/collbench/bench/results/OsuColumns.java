package collbench.bench.results;

import collbench.bench.results.LogLines.Line;
import collbench.core.result.Point;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The columns of an OSU table, by their names without spaces. */
record OsuColumns(List<String> names) {
    private static final Pattern COLUMN = Pattern.compile(
            "Transmit Size|Size|Operation|Iterations|Validation|MB/s|Messages/s|\\w[\\w. ]*+\\([^)]*\\)");
    private static final Pattern FIRST_FIGURE = Pattern.compile("\\d+\\.\\d+");
    private static final Pattern FIGURE = Pattern.compile("[\\d.]+|-?nan|inf");

    /** The one-sided tests have the longer words. */
    private static final Pattern VALIDATION = Pattern.compile("Pass|Fail|passed|failed|skipped");

    /** "Min" and "Max" are over the ranks' averages, not over single operations, so they are no tails. */
    private static final Set<String> TIMES =
            Set.of("AvgLatency(us)", "Avg.Latency(us)", "LatAvg(us)", "Latency(us)", "PureComm.(us)");

    private static final Set<String> RATES = Set.of("Bandwidth(MB/s)", "Bi-Bandwidth(MB/s)", "MB/s");
    private static final String MESSAGE_RATE = "Messages/s";

    static OsuColumns of(String heading) {
        // The tests in Java put units in square brackets.
        return new OsuColumns(COLUMN.matcher(heading.replace('[', '(').replace(']', ')'))
                .results()
                .map(column -> column.group().replace(" ", ""))
                .toList());
    }

    /** Whether each row gives a time or a rate, for a size or for none. OpenSHMEM's atomics have a row for each operation. */
    boolean areKnown() {
        return !names.contains("Operation")
                && (hasTime() || names.contains(MESSAGE_RATE) || names.stream().anyMatch(RATES::contains));
    }

    boolean hasTime() {
        return names.stream().anyMatch(TIMES::contains);
    }

    /** For a table that has MB/s under every heading for a time, its tails included. */
    OsuColumns asRates() {
        return new OsuColumns(names.stream()
                .map(name -> TIMES.contains(name) ? "MB/s" : name.replace("(us)", "(MB/s)"))
                .toList());
    }

    boolean isCut(Line line, List<String> cells) {
        return !names.getLast().matches("Iterations|TransmitSize") && Cells.isCut(line, cells.getLast());
    }

    /** Every OSU table prints its first figure with decimals, which sets a row apart from a stray pair of numbers. */
    boolean isWhole(List<String> cells) {
        int first = hasSize() ? 1 : 0;
        if (cells.size() < Math.max(names.size(), first + 1)
                || (hasSize() && !Cells.isCount(cells.getFirst()))
                || !FIRST_FIGURE.matcher(cells.get(first)).matches()) {
            return false;
        }
        for (int i = 0; i < names.size(); i++) {
            if (!(names.get(i).equals("Validation") ? VALIDATION : FIGURE)
                    .matcher(cells.get(i))
                    .matches()) {
                return false;
            }
        }
        return cells.size() == names.size() || !Cells.startsWithDigit(cells.get(names.size()));
    }

    /** Of a whole row. */
    long bytes(List<String> cells) {
        return hasSize() ? Long.parseLong(cells.getFirst()) : 0;
    }

    /** From a whole row. */
    void fill(Point.Builder row, List<String> cells) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            String cell = cells.get(i);
            Double value = Cells.number(cell);
            if (name.equals("Validation")) {
                row.wrong = cell.equals("skipped") ? null : (Long) (cell.matches("Pass|passed") ? 0L : 1L);
            } else if (TIMES.contains(name)) {
                row.timeUs = value;
            } else if (name.equals("P50TailLat(us)")) {
                row.p50Us = value;
            } else if (name.equals("P99TailLat(us)")) {
                row.p99Us = value;
            } else if (value != null && RATES.contains(name)) {
                row.algbwGbS = new BigDecimal(cell).movePointLeft(3).doubleValue();
            } else if (value != null && name.equals(MESSAGE_RATE) && row.algbwGbS == null) {
                row.algbwGbS = value * row.bytes / 1e9;
            }
        }
    }

    private boolean hasSize() {
        return names.getFirst().equals("Size");
    }
}
