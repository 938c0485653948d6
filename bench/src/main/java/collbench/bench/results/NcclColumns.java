package collbench.bench.results;

import collbench.core.result.LibraryChoice;
import collbench.core.result.Point;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The layout of one nccl-tests table, taken from its heading, and the reading of its rows. */
final class NcclColumns {
    private static final Pattern ROW_START = Pattern.compile("\\d{1,18} ++\\d{1,18} ++[a-z]\\w*+(?: |$)");
    private static final Pattern FIGURE = Pattern.compile("N/A|-?(?:nan|inf)|\\d++(?:\\.\\d++)?(?:[eE][-+]\\d++)?\\*?");
    private static final Pattern OP = Pattern.compile("(?!nan$|inf$)[a-z]+");
    private static final Pattern ROOT = Pattern.compile("-?\\d{1,9}");

    /** A size, a count and a type, and a figure soon after: a row, whatever stands before it. */
    private static final Pattern ROW_ANYWHERE =
            Pattern.compile("\\d ++\\d++ ++(?:u?int\\d++|half|float|double|bfloat16|fp?8\\w++) ++(?:[a-z]++ ++)?-?\\d");

    /** rccl-tests leaves no space before the name of an algorithm that fills its column. */
    private static final Pattern BEFORE_LONG_NAME = Pattern.compile("(?<= \\d{1,9}| N/A)(?=[A-Z][\\w*-]{7})");

    private static final Pattern CHOICE =
            Pattern.compile("([A-Za-z][\\w*+-]*+) ([A-Za-z]\\w*+) (?:(\\d{1,9})|N/A)(?: |$)");

    /** Columns after the last of these, such as a timestamp or RCCL's protocol, may be blank. */
    private static final Set<String> FIGURES =
            Set.of("time", "cputime", "algbw", "busbw", "wrong", "error", "i_min", "i_max", "i_p99", "i_cv%");

    private final String heading;
    private final String above;
    private final List<String> names;
    private final List<String> figures;
    private final boolean endsInFigure;
    private final int placements;
    private final boolean startsInPlace;

    /** {@code above} is the line above the heading, which names the placements. */
    NcclColumns(String heading, String above) {
        this.heading = heading;
        this.above = above;
        names = Cells.of(heading.replace('#', ' '));
        int first = 0;
        int last = names.size();
        while (first < last && !FIGURES.contains(names.get(first))) {
            first++;
        }
        while (last > first && !FIGURES.contains(names.get(last - 1))) {
            last--;
        }
        figures = names.subList(first, last);
        endsInFigure = last == names.size();
        placements = (int) figures.stream().filter(NcclColumns::isTime).count();
        startsInPlace = placements == 1 && above.contains("in-place") && !above.contains("out-of-place");
    }

    /** These columns with those of {@code text}, if that is the rest of a heading that was wrapped. */
    Optional<NcclColumns> continuedBy(String text) {
        List<String> words = Cells.of(text.replace('#', ' '));
        if (words.isEmpty()
                || words.contains("size")
                || !words.stream().allMatch(word -> word.matches("[a-z_%\\d]*[a-z%]\\d*"))) {
            return Optional.empty();
        }
        if (FIGURES.contains(names.getLast() + words.getFirst())) {
            return Optional.of(new NcclColumns(heading + text, above));
        }
        return words.stream().anyMatch(FIGURES::contains)
                ? Optional.of(new NcclColumns(heading + " " + text, above))
                : Optional.empty();
    }

    static boolean startsRow(String text) {
        return Cells.startsWithDigit(text) && ROW_START.matcher(text).lookingAt();
    }

    static boolean holdsRow(String text) {
        for (int space = text.indexOf(' ', 1); space > 0; space = text.indexOf(' ', space + 1)) {
            // To search from every character would take most of the time on a log of other output.
            if (Cells.isDigit(text.charAt(space - 1))
                    && ROW_ANYWHERE
                            .matcher(text)
                            .region(space - 1, text.length())
                            .lookingAt()) {
                return true;
            }
        }
        return false;
    }

    static boolean continuesRow(String text) {
        List<String> cells = Cells.of(text.startsWith(".") ? "0" + text : text);
        return !cells.isEmpty() && FIGURE.matcher(cells.getFirst()).matches();
    }

    static boolean isFiguresAlone(String text) {
        return Cells.startsWithDigit(text) && Cells.of(text).stream().allMatch(FIGURE.asMatchPredicate());
    }

    boolean has(String column) {
        return names.contains(column);
    }

    int placements() {
        return placements;
    }

    /**
     * The placements that {@code text}, which {@link #startsRow}, holds in full. None if it has more figures than the
     * heading, since any of them may be the odd one.
     */
    List<Point.Builder> read(String text) {
        Deque<String> cells = new ArrayDeque<>(
                Cells.of(has("algo") ? BEFORE_LONG_NAME.matcher(text).replaceFirst(" ") : text));
        long bytes = Long.parseLong(cells.remove());
        long count = Long.parseLong(cells.remove());
        String type = cells.remove();
        // Some collectives leave the operation blank, although the heading names it.
        String op = has("redop") ? take(cells, OP, "none") : "none";
        int root = has("root") ? Integer.parseInt(take(cells, ROOT, "-1")) : -1;
        List<Point.Builder> rows = new ArrayList<>();
        Point.Builder row = new Point.Builder();
        for (int column = 0; column < figures.size() && !cells.isEmpty(); column++) {
            String cell = cells.remove();
            if (FIGURES.contains(figures.get(column)) && !FIGURE.matcher(cell).matches()) {
                return rows;
            }
            if (figures.get(column).equals("wrong") && cell.contains(".") && !cell.contains("+")) {
                return List.of(); // No count, so the cells have slipped.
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
        if (has("nchannels")) {
            choice(cells).ifPresent(choice -> rows.forEach(half -> half.libraryChoice = choice));
        }
        return endsInFigure
                        && !cells.isEmpty()
                        && FIGURE.matcher(cells.element()).matches()
                ? List.of()
                : rows;
    }

    private static Optional<LibraryChoice> choice(Deque<String> lastCells) {
        Matcher choice = CHOICE.matcher(String.join(" ", lastCells));
        return choice.lookingAt()
                ? Optional.of(new LibraryChoice(
                        choice.group(1),
                        choice.group(2),
                        choice.group(3) == null ? null : Integer.valueOf(choice.group(3))))
                : Optional.empty();
    }

    private static String take(Deque<String> cells, Pattern form, String absent) {
        return !cells.isEmpty() && form.matcher(cells.element()).matches() ? cells.remove() : absent;
    }

    private static boolean isTime(String column) {
        return column.equals("time") || column.equals("cputime");
    }

    private static void set(Point.Builder row, String column, String cell) {
        switch (column) {
            case "time", "cputime" -> row.timeUs = Cells.number(cell);
            case "algbw" -> row.algbwGbS = Cells.number(cell);
            case "busbw" -> row.busbwGbS = Cells.number(cell);
            case "wrong" -> row.wrong = Cells.wholeNumber(cell);
            // The largest rounding error, not a count. rccl-tests stars one that is out of bounds.
            case "error" -> row.wrong = cell.equals("N/A") ? null : (Long) (cell.endsWith("*") ? 1L : 0L);
            case "i_p99" -> row.p99Us = Cells.number(cell);
            case "i_max" -> row.maxUs = Cells.number(cell);
            default -> {}
        }
    }
}
