package collbench.core.host;

import collbench.core.data.Codec;
import collbench.core.data.DataType;
import collbench.core.data.IntegerCodec;
import collbench.core.data.ReduceOp;
import java.util.SplittableRandom;

/** The plain reference for reductions: one element at a time, through the codecs. */
public final class Arithmetic {
    private Arithmetic() {}

    public static long combine(DataType type, ReduceOp op, long left, long right) {
        Codec codec = type.codec();
        if (codec instanceof IntegerCodec integer) {
            boolean less = integer.signed()
                    ? integer.extend(left) < integer.extend(right)
                    : Long.compareUnsigned(left, right) < 0;
            return integer.truncate(
                    switch (op) {
                        case SUM, AVG -> left + right;
                        case PROD -> left * right;
                        case MAX -> less ? right : left;
                        case MIN -> less ? left : right;
                    });
        }
        double a = codec.decode(left);
        double b = codec.decode(right);
        return codec.encode(
                switch (op) {
                    case SUM, AVG -> a + b;
                    case PROD -> a * b;
                    case MAX -> Math.max(a, b);
                    case MIN -> Math.min(a, b);
                });
    }

    public static long divide(DataType type, long bits, int divisor) {
        if (type.codec() instanceof IntegerCodec integer) {
            return integer.truncate(
                    integer.signed() ? integer.extend(bits) / divisor : Long.divideUnsigned(bits, divisor));
        }
        return type.codec().encode(type.codec().decode(bits) / divisor);
    }

    /** Any element at all, subnormal numbers, infinities and NaNs included. */
    public static long anyBits(DataType type, SplittableRandom random) {
        return random.nextLong() >>> (Long.SIZE - Byte.SIZE * type.bytes());
    }

    /** Equal bits, but for the payload of a NaN. */
    public static boolean same(DataType type, long a, long b) {
        return a == b
                || (Double.isNaN(type.codec().decode(a))
                        && Double.isNaN(type.codec().decode(b)));
    }
}
