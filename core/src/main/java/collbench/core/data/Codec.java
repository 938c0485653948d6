package collbench.core.data;

/** How numbers map to the bits of one element. Bits are held in the low end of a long, with zeros above. */
public interface Codec {
    /** The nearest element, ties to even; integers are truncated. */
    long encode(double value);

    double decode(long bits);

    default String format(long bits) {
        return Double.toString(decode(bits));
    }
}
