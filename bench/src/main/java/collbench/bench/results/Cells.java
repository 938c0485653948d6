package collbench.bench.results;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words and numbers of a printed table's row. */
final class Cells {
    private static final Pattern DECIMAL = Pattern.compile("\\d++(?:\\.\\d*+)?(?:[eE][-+]?\\d++)?");

    /** The tools print at most two decimals, so a comma before three digits is something else. */
    private static final Pattern DECIMAL_COMMA = Pattern.compile("(?<=\\d),(?=\\d{1,2}(?!\\d))");

    private static final Pattern TWO_DECIMALS_CUT = Pattern.compile("\\d+(\\.\\d?)?");

    private Cells() {}

    /** Of text with no space at its ends. A row has decimal commas only if it has no decimal point. */
    static List<String> of(String row) {
        String text = row.indexOf(',') >= 0 && row.indexOf('.') < 0
                ? DECIMAL_COMMA.matcher(row).replaceAll(".")
                : row;
        List<String> cells = new ArrayList<>();
        for (int start = 0, end; start < text.length(); start = end + 1) {
            int space = text.indexOf(' ', start);
            end = space < 0 ? text.length() : space;
            if (end > start) {
                cells.add(text.substring(start, end));
            }
        }
        return cells;
    }

    /** Null for {@code N/A}, {@code nan}, {@code inf} and anything else that is no finite, unsigned number. */
    static @Nullable Double number(String text) {
        if (!DECIMAL.matcher(text).matches()) {
            return null;
        }
        double value = Double.parseDouble(text);
        return Double.isFinite(value) ? value : null;
    }

    static @Nullable Long wholeNumber(String text) {
        Double value = number(text);
        return value == null ? null : (Long) value.longValue();
    }

    /** Whether it is digits alone, and few enough for any size or count. */
    static boolean isCount(String cell) {
        return !cell.isEmpty() && cell.length() <= 15 && cell.chars().allMatch(next -> isDigit((char) next));
    }

    static boolean startsWithDigit(String text) {
        return !text.isEmpty() && isDigit(text.charAt(0));
    }

    static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    /** Whether the end of the file took digits from a figure that is printed with two decimals. */
    static boolean isCut(LogLines.Line line, String lastCell) {
        return line.unfinished() && TWO_DECIMALS_CUT.matcher(lastCell).matches();
    }
}
