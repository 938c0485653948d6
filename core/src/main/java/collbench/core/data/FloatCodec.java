package collbench.core.data;

/** A binary floating-point format of any width, from fp8 to double. */
public record FloatCodec(int exponentBits, int mantissaBits, int bias, Overflow overflow) implements Codec {
    /** What the largest exponent means, and so what becomes of a value that is too large. */
    public enum Overflow {
        /** IEEE 754: it holds infinity and NaN. */
        INFINITY,
        /** As IEEE 754, but conversion stops at the largest finite value, as GPU libraries convert to fp8. */
        SATURATE,
        /** It holds numbers, but for one NaN with every bit set; conversion saturates. */
        NO_INFINITY,
        /** It holds only numbers, and the bits of negative zero are the NaN ("fnuz"); conversion saturates. */
        UNSIGNED_ZERO
    }

    @Override
    public long encode(double value) {
        if (Double.isNaN(value)) {
            return overflow == Overflow.UNSIGNED_ZERO ? signBit() : signBit() - 1;
        }
        long sign = Double.doubleToRawLongBits(value) < 0 ? signBit() : 0;
        long limit = overflow == Overflow.INFINITY ? largestFinite() + 1 : largestFinite();
        double magnitude = Math.abs(value);
        int exponent = Math.max(Math.getExponent(magnitude), 1 - bias);
        if (exponent + bias >= 1 << exponentBits || Double.isInfinite(value)) {
            return sign | limit;
        }
        // The significand keeps its leading one, so rounding up carries into the exponent by itself.
        long significand = (long) Math.rint(Math.scalb(magnitude, mantissaBits - exponent));
        long bits = Math.min(((long) (exponent + bias - 1) << mantissaBits) + significand, limit);
        return bits == 0 && overflow == Overflow.UNSIGNED_ZERO ? 0 : sign | bits;
    }

    @Override
    public double decode(long bits) {
        if (bits == signBit() && overflow == Overflow.UNSIGNED_ZERO) {
            return Double.NaN;
        }
        long unsigned = bits & (signBit() - 1);
        double magnitude;
        if (unsigned > largestFinite()) {
            boolean infinite = overflow != Overflow.NO_INFINITY && unsigned == largestFinite() + 1;
            magnitude = infinite ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            int exponent = Math.max(1, (int) (unsigned >>> mantissaBits));
            long significand = unsigned - ((long) (exponent - 1) << mantissaBits);
            magnitude = Math.scalb((double) significand, exponent - bias - mantissaBits);
        }
        return (bits & signBit()) == 0 ? magnitude : -magnitude;
    }

    public double smallestNormal() {
        return Math.scalb(1.0, 1 - bias);
    }

    private long signBit() {
        return 1L << (exponentBits + mantissaBits);
    }

    private long largestFinite() {
        return switch (overflow) {
            case INFINITY, SATURATE -> signBit() - (1L << mantissaBits) - 1;
            case NO_INFINITY -> signBit() - 2;
            case UNSIGNED_ZERO -> signBit() - 1;
        };
    }
}
