package collbench.core.host;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;

/**
 * The arithmetic of one type and reduction, on a Java array of two blocks: the running result, then an operand.
 *
 * <p>Java 25 vectorises no loop that reads floats from native memory, or writes native memory that it may also read.
 * It does vectorise these loops. Copying a block in and out is the price, and the block stays in the first-level cache.
 *
 * @param combine reduces so many elements of the operand into the result
 */
record ReductionLoop(MemorySegment blocks, IntConsumer combine, Division divide) {
    static final int BLOCK_BYTES = 8192;

    /** Divides so many elements of the result. */
    interface Division {
        void apply(int count, int divisor);
    }

    static ReductionLoop of(DataType type, ReduceOp op) {
        return switch (type) {
            case INT8, UINT8 -> IntegerLoops.bytes(op, type == DataType.INT8);
            case INT32, UINT32 -> IntegerLoops.ints(op, type == DataType.INT32);
            case INT64, UINT64 -> IntegerLoops.longs(op, type == DataType.INT64);
            case FLOAT -> FloatLoops.floats(op);
            case DOUBLE -> FloatLoops.doubles(op);
            case HALF -> FloatLoops.halves(op);
            case BFLOAT16 -> BfloatLoop.of(op);
            case F8E4M3, F8E5M2 -> FloatLoops.fp8(type.codec(), op);
        };
    }
}
