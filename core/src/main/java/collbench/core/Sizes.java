package collbench.core;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Message sizes as people write them. Units are powers of 1024, as in nccl-tests. */
public final class Sizes {
    private static final String UNITS = "KMGT";
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d+\\.?\\d*|\\.\\d+)(e\\d{1,2})? ?(?:([KMGT])i?)?B?");

    private Sizes() {}

    /** Reads {@code 8}, {@code 1.5K}, {@code 128M}, {@code 8GiB} and the like. */
    public static long parse(String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (!size.matches()) {
            throw BenchException.badInput("'" + text + "' is not a size; write it as 8, 64K, 128M or 8G");
        }
        int power = size.group(3) == null ? 0 : UNITS.indexOf(size.group(3).toUpperCase(Locale.ROOT)) + 1;
        double number = Double.parseDouble(size.group(1) + Objects.toString(size.group(2), ""));
        double bytes = Math.scalb(number, 10 * power);
        if (bytes > 1L << 60) {
            throw BenchException.badInput("the size '" + text + "' is too large");
        }
        return (long) bytes;
    }

    /** Writes {@code 8 B}, {@code 1.5 KiB} or {@code 64 MiB}, to four significant digits. */
    public static String format(long bytes) {
        int power = Math.min(UNITS.length(), (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        String number = BigDecimal.valueOf(Math.scalb((double) bytes, -10 * power))
                .round(new MathContext(4))
                .stripTrailingZeros()
                .toPlainString();
        return number + (power == 0 ? " B" : " " + UNITS.charAt(power - 1) + "iB");
    }
}
