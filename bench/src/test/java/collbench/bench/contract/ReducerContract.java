package collbench.bench.contract;

import collbench.core.backend.Allocation;
import collbench.core.backend.Memory;
import collbench.core.data.Codec;
import collbench.core.data.DataType;
import collbench.core.data.IntegerCodec;
import collbench.core.data.ReduceOp;
import collbench.core.data.TestData;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/**
 * A GPU reduces and divides any bits as its codecs say: every pair of 8-bit values, every 16-bit value, and random and
 * extreme wider ones. The three operands are aligned differently, and no byte beside the result changes.
 */
final class ReducerContract {
    private static final int COUNT = 65_536;
    private static final int MARGIN_BYTES = 64;
    private static final int[] DIVISORS = {1, 2, 3, 7, 1000};

    private final Memory memory;
    private final DataType type;
    private final Codec codec;
    private final SplittableRandom random = new SplittableRandom(1);
    private final long[] left = new long[COUNT];
    private final long[] right = new long[COUNT];

    private ReducerContract(Memory memory, DataType type) {
        this.memory = memory;
        this.type = type;
        this.codec = memory.codec(type);
        for (int i = 0; i < COUNT; i++) {
            left[i] = type.bytes() <= 2 ? mask(i) : anyBits();
            // Numbers that are close have the sums that must be rounded.
            right[i] = type.bytes() == 1 ? i >> 8 : random.nextBoolean() ? anyBits() : nearly(left[i]);
        }
    }

    static void check(Memory memory) {
        for (DataType type : DataType.values()) {
            ReducerContract contract = new ReducerContract(memory, type);
            for (ReduceOp op : ReduceOp.values()) {
                contract.check(op, COUNT, 1);
            }
            for (int count = 0; count < 20; count++) {
                contract.check(ReduceOp.AVG, count, DIVISORS[count % DIVISORS.length]);
            }
            contract.check(ReduceOp.AVG, COUNT, 3);
        }
    }

    private void check(ReduceOp op, int count, int divisor) {
        long bytes = (long) count * type.bytes();
        long partBytes = bytes + MARGIN_BYTES;
        try (Arena arena = Arena.ofConfined();
                Allocation space = memory.allocate(3 * partBytes)) {
            long leftAt = skew();
            long rightAt = partBytes + skew();
            long toAt = new long[] {leftAt, rightAt, 2 * partBytes + skew()}[random.nextInt(3)];
            MemorySegment expected = arena.allocate(space.bytes()).fill(TestData.POISON);
            write(expected.asSlice(leftAt), left, count);
            write(expected.asSlice(rightAt), right, count);
            memory.upload(space.address(), expected);

            long base = space.address();
            memory.reducer(type, op).combine(base + toAt, base + leftAt, base + rightAt, count);
            if (op == ReduceOp.AVG) {
                memory.reducer(type, op).divide(base + toAt, count, divisor);
            }

            MemorySegment result = expected.asSlice(toAt);
            for (int i = 0; i < count; i++) {
                long combined = combine(op, left[i], right[i]);
                type.write(result, i, op == ReduceOp.AVG ? divide(combined, divisor) : combined);
            }
            MemorySegment actual = arena.allocate(space.bytes());
            memory.download(actual, base);
            long wrongAt = actual.mismatch(expected);
            Contract.expect(wrongAt < 0, () -> {
                int i = (int) Math.floorDiv(wrongAt - toAt, type.bytes());
                return i < 0 || i >= count
                        ? "%s of %s wrote beside its result".formatted(op, type)
                        : "%s of the %s bits %x and %x gave %x, not %x"
                                .formatted(
                                        op,
                                        type,
                                        left[i],
                                        right[i],
                                        type.read(actual.asSlice(toAt), i),
                                        type.read(result, i));
            });
        }
    }

    private long combine(ReduceOp op, long a, long b) {
        if (codec instanceof IntegerCodec integer) {
            boolean less = integer.signed() ? integer.extend(a) < integer.extend(b) : Long.compareUnsigned(a, b) < 0;
            return mask(
                    switch (op) {
                        case SUM, AVG -> a + b;
                        case PROD -> a * b;
                        case MAX -> less ? b : a;
                        case MIN -> less ? a : b;
                    });
        }
        double x = codec.decode(a);
        double y = codec.decode(b);
        return codec.encode(
                switch (op) {
                    case SUM, AVG -> x + y;
                    case PROD -> x * y;
                    case MAX -> Math.max(x, y);
                    case MIN -> Math.min(x, y);
                });
    }

    private long divide(long bits, int divisor) {
        if (codec instanceof IntegerCodec integer) {
            return integer.signed() ? integer.extend(bits) / divisor : Long.divideUnsigned(bits, divisor);
        }
        return codec.encode(codec.decode(bits) / divisor);
    }

    /** Shifting brings up zeros, subnormals and small integers; the complement brings NaNs and negative ones. */
    private long anyBits() {
        if (random.nextInt(16) == 0) {
            return codec.encode(
                    new double[] {0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY}[random.nextInt(4)]);
        }
        long bits = mask(random.nextLong()) >>> (random.nextBoolean() ? 0 : random.nextInt(8 * type.bytes()));
        return random.nextBoolean() ? bits : mask(~bits);
    }

    private long nearly(long bits) {
        return bits ^ mask(random.nextLong()) >>> 5 ^ (long) random.nextInt(2) << (8 * type.bytes() - 1);
    }

    private long mask(long bits) {
        return bits & -1L >>> (Long.SIZE - 8 * type.bytes());
    }

    private long skew() {
        return (long) random.nextInt(32 / type.bytes()) * type.bytes();
    }

    private void write(MemorySegment to, long[] elements, int count) {
        for (int i = 0; i < count; i++) {
            type.write(to, i, elements[i]);
        }
    }
}
