package collbench.core.data;

import java.math.BigInteger;
import java.util.SplittableRandom;

/** What each rank puts into a collective, and what a reduction of it must give, bit for bit. */
public interface TestData {
    /** Outputs are filled with this byte before a check. No right element consists of it. */
    byte POISON = (byte) 0xA5;

    /** The {@code source} that stands for the reduction over all ranks. */
    int REDUCED = -1;

    /** The input of rank {@code source}, or the right result for {@link #REDUCED}. */
    Pattern of(int source);

    /** For a collective that only moves data: arbitrary bits, and another stretch of them for each rank. */
    static TestData moved(DataType type, int ranks) {
        int period = period(ranks);
        long poison = 0x0101010101010101L * Byte.toUnsignedLong(POISON);
        long mask = -1L >>> (Long.SIZE - Byte.SIZE * type.bytes());
        SplittableRandom random = new SplittableRandom(period);
        Pattern bits = Pattern.of(type, period, _ -> {
            long element = random.nextLong();
            return ((element ^ poison) & mask) == 0 ? ~element : element;
        });
        // The stride is unlike any block size, so that one rank's block does not equal its neighbour's next one.
        return source -> bits.from(source * 7919L);
    }

    static TestData reduced(DataType type, Codec codec, ReduceOp op, int ranks) {
        return new ReductionData(type, codec, op, ranks, period(ranks));
    }

    /** A prime, so that data misplaced by a block, a chunk or a wrapped 32-bit offset never lands on its like. */
    private static int period(int ranks) {
        int smallPrime = 16_381;
        return ranks <= smallPrime
                ? smallPrime
                : BigInteger.valueOf(ranks).nextProbablePrime().intValue();
    }
}
