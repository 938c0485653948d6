package collbench.bench.text;

import collbench.core.Sizes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Numbers and lists as findings and reports word them. */
public final class Words {
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Words() {}

    /** Four significant digits, never an exponent; a dash for no figure. */
    public static String plain(@Nullable Double value) {
        return value == null || !Double.isFinite(value)
                ? "-"
                : new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    /** "18% slower" for 1.18 times the time, "18% faster" for 1.18 times the speed, "3.1 times slower". */
    public static String change(double timeRatio) {
        double factor = Math.max(timeRatio, 1 / timeRatio);
        return (factor < 2 ? Math.round(100 * (factor - 1)) + "%" : String.format(Locale.ROOT, "%.1f times", factor))
                + (timeRatio > 1 ? " slower" : " faster");
    }

    /** In the unit that suits it, such as "41.2 ms". */
    public static String time(double us) {
        return us < 1e3 ? plain(us) + " us" : us < 1e6 ? plain(us / 1e3) + " ms" : plain(us / 1e6) + " s";
    }

    /** Only nothing reads as 0.0%. */
    public static String percent(double share) {
        return share > 0 && share < 0.0005 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    public static String sizes(long fromBytes, long toBytes) {
        return fromBytes == toBytes
                ? Sizes.format(fromBytes)
                : Sizes.format(fromBytes) + " to " + Sizes.format(toBytes);
    }

    /** Of sizes in order. */
    public static String span(List<Long> sizes) {
        return sizes(sizes.getFirst(), sizes.getLast());
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    public static String minute(Instant time) {
        return MINUTE.format(time);
    }

    public static String and(Collection<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(" and "));
    }

    /** The first few items, and how many more there are. */
    public static String some(Collection<String> items) {
        return some(items, 8, ", ");
    }

    /** Never "and 1 more", which is no shorter than the item. */
    public static String some(Collection<String> items, int shown, String separator) {
        return items.size() <= shown + 1
                ? String.join(separator, items)
                : items.stream().limit(shown).collect(Collectors.joining(separator)) + " and " + (items.size() - shown)
                        + " more";
    }
}
