package collbench.core.data;

/** Two's complement or unsigned integers. */
public record IntegerCodec(int widthBits, boolean signed) implements Codec {
    @Override
    public long encode(double value) {
        return truncate((long) value);
    }

    @Override
    public double decode(long bits) {
        return signed || bits >= 0 ? (double) extend(bits) : 0x1p64 + (double) bits;
    }

    @Override
    public String format(long bits) {
        return signed ? Long.toString(extend(bits)) : Long.toUnsignedString(bits);
    }

    public long truncate(long value) {
        return value & (-1L >>> (Long.SIZE - widthBits));
    }

    /** The element's value as a long; the upper half of uint64 comes out negative. */
    public long extend(long bits) {
        int spareBits = Long.SIZE - widthBits;
        return signed ? bits << spareBits >> spareBits : bits;
    }
}
