package collbench.core.host;

import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;

/**
 * bfloat16, worked out by the loop for floats: first the lower element of each pair, then the upper.
 *
 * <p>Java 25 vectorises no loop that takes an int's bits for a float. So the bits are shifted in an array of ints, and
 * become floats by being copied.
 */
final class BfloatLoop {
    private static final int INTS = ReductionLoop.BLOCK_BYTES / Integer.BYTES;
    private static final int UPPER = 0xFFFF0000;

    private final int[] pairs = new int[2 * INTS];
    private final int[] bits = new int[INTS];
    private final MemorySegment bitsSegment = MemorySegment.ofArray(bits);
    private final ReductionLoop floats;

    private BfloatLoop(ReductionLoop floats) {
        this.floats = floats;
    }

    static ReductionLoop of(ReduceOp op) {
        BfloatLoop loop = new BfloatLoop(FloatLoops.floats(op));
        return new ReductionLoop(MemorySegment.ofArray(loop.pairs), loop::combine, loop::divide);
    }

    private void combine(int count) {
        int words = (count + 1) >> 1;
        for (int shift = Short.SIZE; shift >= 0; shift -= Short.SIZE) {
            widen(0, words, shift);
            widen(INTS, words, shift);
            floats.combine().accept(words);
            narrow(words, shift);
        }
    }

    private void divide(int count, int divisor) {
        int words = (count + 1) >> 1;
        for (int shift = Short.SIZE; shift >= 0; shift -= Short.SIZE) {
            widen(0, words, shift);
            floats.divide().apply(words, divisor);
            narrow(words, shift);
        }
    }

    private void widen(int start, int words, int shift) {
        // Within one array, the compiler can see that the loop's reads and writes keep apart.
        System.arraycopy(pairs, start, bits, 0, words);
        for (int i = 0; i < words; i++) {
            bits[i] = (bits[i] << shift) & UPPER;
        }
        MemorySegment.copy(bitsSegment, 0, floats.blocks(), (long) start * Integer.BYTES, (long) words * Integer.BYTES);
    }

    /** Rounds to nearest, ties to even. A NaN made from bfloats has no low bits, so nothing carries into its sign. */
    private void narrow(int words, int shift) {
        MemorySegment.copy(floats.blocks(), 0, bitsSegment, 0, (long) words * Integer.BYTES);
        int other = ~(UPPER >>> shift);
        for (int i = 0; i < words; i++) {
            int rounded = (bits[i] + 0x7FFF + ((bits[i] >> Short.SIZE) & 1)) & UPPER;
            pairs[i] = (pairs[i] & other) | (rounded >>> shift);
        }
    }
}
