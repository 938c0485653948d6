package collbench.core.host;

import collbench.core.backend.Reducer;
import collbench.core.data.Codec;
import collbench.core.data.DataType;
import collbench.core.data.IntegerCodec;
import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;

/** Reduces host memory one element at a time. */
record HostReducer(DataType type, ReduceOp op) implements Reducer {
    private static final MemorySegment ALL = Libc.view(0, Long.MAX_VALUE);

    @Override
    public void combine(long to, long left, long right, long count) {
        int width = type.bytes();
        for (long i = 0; i < count; i++) {
            type.write(
                    ALL, to / width + i, combine(type.read(ALL, left / width + i), type.read(ALL, right / width + i)));
        }
    }

    @Override
    public void divide(long address, long count, int divisor) {
        long first = address / type.bytes();
        for (long i = first; i < first + count; i++) {
            long bits = type.read(ALL, i);
            if (type.codec() instanceof IntegerCodec integer) {
                type.write(
                        ALL, i, integer.signed() ? integer.extend(bits) / divisor : Long.divideUnsigned(bits, divisor));
            } else {
                type.write(ALL, i, type.codec().encode(type.codec().decode(bits) / divisor));
            }
        }
    }

    private long combine(long left, long right) {
        Codec codec = type.codec();
        if (codec instanceof IntegerCodec integer) {
            boolean less = integer.signed()
                    ? integer.extend(left) < integer.extend(right)
                    : Long.compareUnsigned(left, right) < 0;
            return switch (op) {
                case SUM, AVG -> left + right;
                case PROD -> left * right;
                case MAX -> less ? right : left;
                case MIN -> less ? left : right;
            };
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
}
