package collbench.core.backend;

import collbench.core.data.Codec;
import collbench.core.data.DataType;
import collbench.core.data.Pattern;
import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;

/**
 * Where one rank's buffers live, with the stream that orders work on them. One thread uses it. Work may still be
 * running when a method returns, unless the method returns data.
 */
public interface Memory extends AutoCloseable {
    /** Elements that differ from a pattern; {@code firstIndex} means nothing if there are none. */
    record Mismatches(long count, long firstIndex) {}

    Device device();

    /** Whether the processor itself can read and write it. */
    default boolean onHost() {
        return false;
    }

    /** The largest message that leaves room for two buffers and scratch space, if so many ranks share the device. */
    long largestMessageBytes(int sharers);

    long freeBytes();

    /** Zeroed, with every page touched, and aligned to 256 bytes at least. Zero bytes are allowed. */
    Allocation allocate(long bytes);

    void set(long address, long bytes, byte value);

    void fill(long address, long count, Pattern pattern);

    Mismatches compare(long address, long count, Pattern pattern);

    /** Copies from native host memory, which is free again on return. */
    void upload(long address, MemorySegment from);

    void download(MemorySegment to, long address);

    /** The stretches do not overlap. It allocates nothing. */
    void copy(long to, long from, long bytes);

    Reducer reducer(DataType type, ReduceOp op);

    /** Waits for all the work issued through this memory. It is nearly free when there is none. */
    void synchronize();

    /** How this device encodes a type. */
    default Codec codec(DataType type) {
        return type.codec();
    }

    @Override
    default void close() {}
}
