package collbench.bench.results;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Numbers as C's {@code printf} writes them. Java's formatter rounds ties differently, and has another {@code %g}. */
public final class CFormat {
    private static final int GENERAL_DIGITS = 6;

    private CFormat() {}

    /** The most of two decimals that fit {@code width}, else an exponent: nccl-tests' rule for its columns. */
    public static String fitting(double value, int width) {
        if (!Double.isFinite(value)) {
            return notFinite(value);
        }
        for (int decimals = 2; decimals >= 0; decimals--) {
            String text = new BigDecimal(value)
                    .setScale(decimals, RoundingMode.HALF_EVEN)
                    .toPlainString();
            if (text.length() <= width) {
                return text;
            }
        }
        return exponential(rounded(value, width >= 7 ? 2 : 1));
    }

    /** {@code %g}. */
    static String general(double value) {
        if (!Double.isFinite(value)) {
            return notFinite(value);
        }
        BigDecimal number = rounded(value, GENERAL_DIGITS).stripTrailingZeros();
        return exponent(number) < -4 || exponent(number) >= GENERAL_DIGITS
                ? exponential(number)
                : number.toPlainString();
    }

    private static BigDecimal rounded(double value, int digits) {
        return new BigDecimal(value, new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }

    private static String exponential(BigDecimal number) {
        int exponent = exponent(number);
        return String.format(
                Locale.ROOT, "%se%+03d", number.scaleByPowerOfTen(-exponent).toPlainString(), exponent);
    }

    private static String notFinite(double value) {
        return Double.isNaN(value) ? "nan" : "inf";
    }
}
