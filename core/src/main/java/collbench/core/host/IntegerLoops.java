package collbench.core.host;

import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;

/**
 * Integer loops. Each is a method of its own, so that the JIT compiler sees one operation in it.
 *
 * <p>Signed maximum serves all four comparisons: flipping the top bit orders unsigned numbers, and flipping every bit
 * reverses the order.
 */
final class IntegerLoops {
    private static final int BYTES = ReductionLoop.BLOCK_BYTES;
    private static final int INTS = BYTES / Integer.BYTES;
    private static final int LONGS = BYTES / Long.BYTES;

    private IntegerLoops() {}

    static ReductionLoop bytes(ReduceOp op, boolean signed) {
        if (op == ReduceOp.MAX || op == ReduceOp.MIN) {
            return comparedBytes((signed ? 0 : 0x80808080) ^ (op == ReduceOp.MIN ? -1 : 0));
        }
        byte[] v = new byte[2 * BYTES];
        IntConsumer sum = count -> {
            for (int i = 0; i < count; i++) {
                v[i] = (byte) (v[i] + v[i + BYTES]);
            }
        };
        IntConsumer product = count -> {
            for (int i = 0; i < count; i++) {
                v[i] = (byte) (v[i] * v[i + BYTES]);
            }
        };
        int mask = signed ? -1 : 0xFF;
        return new ReductionLoop(MemorySegment.ofArray(v), op == ReduceOp.PROD ? product : sum, (count, divisor) -> {
            for (int i = 0; i < count; i++) {
                v[i] = (byte) ((v[i] & mask) / divisor);
            }
        });
    }

    /** The compiler has no vector maximum of bytes, so each of an int's four takes its turn in the top position. */
    private static ReductionLoop comparedBytes(int flip) {
        int[] v = new int[2 * INTS];
        IntConsumer maximum = count -> {
            int words = (count + 3) >> 2;
            for (int i = 0; i < words; i++) {
                int a = v[i] ^ flip;
                int b = v[i + INTS] ^ flip;
                v[i] = flip
                        ^ ((Math.max(a, b) & 0xFF000000)
                                | ((Math.max(a << 8, b << 8) >>> 8) & 0xFF0000)
                                | ((Math.max(a << 16, b << 16) >>> 16) & 0xFF00)
                                | (Math.max(a << 24, b << 24) >>> 24));
            }
        };
        return new ReductionLoop(MemorySegment.ofArray(v), maximum, (_, _) -> {
            throw new IllegalStateException("only a sum is divided");
        });
    }

    static ReductionLoop ints(ReduceOp op, boolean signed) {
        int[] v = new int[2 * INTS];
        int flip = (signed ? 0 : Integer.MIN_VALUE) ^ (op == ReduceOp.MIN ? -1 : 0);
        IntConsumer combine = switch (op) {
            case SUM, AVG ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] += v[i + INTS];
                    }
                };
            case PROD ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] *= v[i + INTS];
                    }
                };
            case MAX, MIN ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = flip ^ Math.max(v[i] ^ flip, v[i + INTS] ^ flip);
                    }
                };
        };
        return new ReductionLoop(MemorySegment.ofArray(v), combine, (count, divisor) -> {
            for (int i = 0; i < count; i++) {
                v[i] = signed ? v[i] / divisor : Integer.divideUnsigned(v[i], divisor);
            }
        });
    }

    static ReductionLoop longs(ReduceOp op, boolean signed) {
        long[] v = new long[2 * LONGS];
        long flip = (signed ? 0 : Long.MIN_VALUE) ^ (op == ReduceOp.MIN ? -1 : 0);
        IntConsumer combine = switch (op) {
            case SUM, AVG ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] += v[i + LONGS];
                    }
                };
            case PROD ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] *= v[i + LONGS];
                    }
                };
            case MAX, MIN ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = flip ^ Math.max(v[i] ^ flip, v[i + LONGS] ^ flip);
                    }
                };
        };
        return new ReductionLoop(MemorySegment.ofArray(v), combine, (count, divisor) -> {
            for (int i = 0; i < count; i++) {
                v[i] = signed ? v[i] / divisor : Long.divideUnsigned(v[i], divisor);
            }
        });
    }
}
