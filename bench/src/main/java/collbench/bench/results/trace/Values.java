package collbench.bench.results.trace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plain values from JSON or a pickle. One of another kind than was asked for counts as missing. */
final class Values {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final int MAX_NAME_CHARS = 60;

    private Values() {}

    static Map<?, ?> map(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? map : Map.of();
    }

    static List<?> list(@Nullable Object value) {
        return switch (value) {
            case List<?> list -> list;
            case Object[] tuple -> Arrays.asList(tuple);
            case null, default -> List.of();
        };
    }

    static @Nullable Object first(@Nullable Object list) {
        return list(list).isEmpty() ? null : list(list).getFirst();
    }

    static String text(@Nullable Object value) {
        return value instanceof String || value instanceof Number ? value.toString() : "";
    }

    /** A count from 0 to {@code most}, or else -1. */
    static long whole(@Nullable Object value, long most) {
        long number = switch (value) {
            case Integer small -> small;
            case Long large -> large;
            case String digits when NUMBER.matcher(digits).matches() -> Long.parseLong(digits);
            case null, default -> -1;
        };
        return number < 0 || number > most ? -1 : number;
    }

    /** A rank or a number of ranks, or else -1. */
    static int small(@Nullable Object value) {
        return (int) whole(value, WorkloadCsv.MAX_RANKS);
    }

    /** From a list, or from the text of one, such as {@code [0, 2]}. */
    static List<Long> numbers(@Nullable Object value) {
        List<Long> numbers = new ArrayList<>();
        for (Matcher number = NUMBER.matcher(text(value)); number.find(); ) {
            numbers.add(Long.parseLong(number.group()));
        }
        list(value).forEach(item -> numbers.add(whole(item, Long.MAX_VALUE)));
        return numbers.contains(-1L) ? List.of() : numbers;
    }

    static List<Integer> ranks(@Nullable Object value) {
        List<Integer> ranks = numbers(value).stream().map(Values::small).toList();
        return ranks.contains(-1) ? List.of() : ranks;
    }

    /** The elements of each tensor, from a list of their shapes. Empty if one is no shape. */
    static List<Long> elements(@Nullable Object shapes) {
        List<Long> tensors = new ArrayList<>();
        double all = 0;
        for (Object shape : list(shapes)) {
            double product = 1;
            for (Object extent : list(shape)) {
                long length = whole(extent, CallCounts.MAX_ELEMENTS);
                product *= length < 0 ? Double.NaN : length;
            }
            all += product;
            if (Double.isNaN(all)
                    || all > CallCounts.MAX_ELEMENTS
                    || !(shape instanceof List || shape instanceof Object[])) {
                return List.of();
            }
            tensors.add((long) product);
        }
        return tensors;
    }

    /** A name from a trace, short and fit for a terminal. */
    static String printable(String name) {
        return name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)).replaceAll("[^ -~]", "?");
    }
}
