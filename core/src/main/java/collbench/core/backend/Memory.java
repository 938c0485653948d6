package collbench.core.backend;

import collbench.core.data.Codec;
import collbench.core.data.DataType;
import collbench.core.data.Pattern;
import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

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

    /**
     * The same for a caller that knows how many buffers of the message's size it needs, scratch space included. Fewer
     * than the usual three need not raise the limit.
     */
    default long largestMessageBytes(int sharers, int buffers) {
        return buffers <= 3 ? largestMessageBytes(sharers) : largestMessageBytes(sharers) / buffers * 3;
    }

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

    /** Work that empties the device's instruction caches, if it has a way to. Running it allocates nothing. */
    default Optional<Runnable> instructionCacheFlush() {
        return Optional.empty();
    }

    /** How this device encodes a type. */
    default Codec codec(DataType type) {
        return type.codec();
    }

    @Override
    default void close() {}
}
