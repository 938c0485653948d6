package collbench.bench.results;

import collbench.core.result.Point;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The layout of one nccl-tests table, taken from its heading, and the reading of its rows. */
final class NcclColumns {
    private static final Pattern ROW_START = Pattern.compile("\\d{1,18}\\s+\\d{1,18}\\s+[a-z]\\w*(\\s|$)");
    private static final Pattern FIGURE = Pattern.compile("N/A|-?(nan|inf)|\\d+\\.?\\d*(e[-+]\\d+)?\\*?");

    /** Columns after the last of these, such as a timestamp or RCCL's protocol, may be blank and are not read. */
    private static final Set<String> FIGURES =
            Set.of("time", "cputime", "algbw", "busbw", "#wrong", "error", "i_min", "i_max", "i_p99", "i_cv%");

    private final List<String> names;
    private final List<String> figures;
    private final boolean startsInPlace;

    /** {@code placements} is the line above the heading. */
    NcclColumns(String heading, String placements) {
        names = List.of(heading.strip().split("\\s+"));
        int first = 0;
        int last = names.size();
        while (first < last && !FIGURES.contains(names.get(first))) {
            first++;
        }
        while (last > first && !FIGURES.contains(names.get(last - 1))) {
            last--;
        }
        figures = names.subList(first, last);
        startsInPlace = placements.contains("in-place") && !placements.contains("out-of-place");
    }

    static boolean startsRow(String text) {
        return ROW_START.matcher(text).lookingAt();
    }

    static boolean continuesRow(String text) {
        return FIGURE.matcher(text.split("\\s+", 2)[0]).matches();
    }

    boolean has(String column) {
        return names.contains(column);
    }

    int placements() {
        return (int) figures.stream().filter(NcclColumns::isTime).count();
    }

    /** The placements that {@code text}, which {@link #startsRow}, holds in full. */
    List<Point.Builder> read(String text) {
        Deque<String> cells = new ArrayDeque<>(List.of(text.split("\\s+")));
        long bytes = Long.parseLong(cells.remove());
        long count = Long.parseLong(cells.remove());
        String type = cells.remove();
        // Some collectives leave the operation blank, although the heading names it.
        String op = has("redop") ? take(cells, "(?!nan$|inf$)[a-z]+", "none") : "none";
        int root = has("root") ? Integer.parseInt(take(cells, "-?\\d{1,9}", "-1")) : -1;
        List<Point.Builder> rows = new ArrayList<>();
        Point.Builder row = new Point.Builder();
        for (int column = 0; column < figures.size() && !cells.isEmpty(); column++) {
            String cell = cells.remove();
            if (FIGURES.contains(figures.get(column)) && !FIGURE.matcher(cell).matches()) {
                break;
            }
            set(row, figures.get(column), cell);
            if (column + 1 == figures.size() || isTime(figures.get(column + 1))) {
                row.bytes = bytes;
                row.count = count;
                row.type = type;
                row.op = op;
                row.root = root;
                row.inPlace = startsInPlace || !rows.isEmpty();
                rows.add(row);
                row = new Point.Builder();
            }
        }
        return rows;
    }

    private static String take(Deque<String> cells, String form, String absent) {
        return !cells.isEmpty() && cells.element().matches(form) ? cells.remove() : absent;
    }

    private static boolean isTime(String column) {
        return column.equals("time") || column.equals("cputime");
    }

    private static void set(Point.Builder row, String column, String cell) {
        switch (column) {
            case "time", "cputime" -> row.timeUs = ParsedRun.number(cell);
            case "algbw" -> row.algbwGbS = ParsedRun.number(cell);
            case "busbw" -> row.busbwGbS = ParsedRun.number(cell);
            case "#wrong" -> row.wrong = ParsedRun.wholeNumber(cell);
            // The largest rounding error, not a count. rccl-tests stars one that is out of bounds.
            case "error" -> row.wrong = cell.equals("N/A") ? null : (Long) (cell.endsWith("*") ? 1L : 0L);
            case "i_p99" -> row.p99Us = ParsedRun.number(cell);
            case "i_max" -> row.maxUs = ParsedRun.number(cell);
            default -> {}
        }
    }
}
