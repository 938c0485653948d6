package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A kernel with its arguments, ready to launch on its memory's stream without allocating.
 *
 * <p>Arguments are 64-bit words that lie in a row. So the kernel may declare each as a parameter, or make its last
 * parameter a struct of all the remaining ones.
 */
public final class Kernel {
    /** The launch bound that every kernel declares. */
    public static final int THREADS_PER_BLOCK = 256;

    /** What a thread loads or stores at once: a {@code Pack} of prelude.h. */
    public static final int PACK_BYTES = 16;

    /** Several times what the largest GPU runs at once, so that the last blocks leave little of it idle. */
    private static final int MOST_BLOCKS = 16_384;

    private final GpuMemory memory;
    private final long function;
    /** The arguments, and then the address of each. */
    private final MemorySegment words;

    private final long pointersAddress;

    Kernel(GpuMemory memory, long function, int arguments) {
        this.memory = memory;
        this.function = function;
        this.words = Arena.ofAuto().allocate(JAVA_LONG, 2L * arguments);
        this.pointersAddress = words.address() + (long) arguments * Long.BYTES;
        for (long i = 0; i < arguments; i++) {
            words.setAtIndex(JAVA_LONG, arguments + i, words.address() + i * Long.BYTES);
        }
    }

    /** It holds for every later launch; one that has been made keeps its own copy. */
    public Kernel set(int index, long value) {
        words.setAtIndex(JAVA_LONG, index, value);
        return this;
    }

    public void launch(int blocks) {
        launch(blocks, THREADS_PER_BLOCK);
    }

    void launch(int blocks, int threadsPerBlock) {
        memory.gpu().launch(function, blocks, threadsPerBlock, pointersAddress, memory.stream());
    }

    /** With enough threads for a {@code FOR_EACH_PACK} over so many bytes, and not at all for none. */
    public void launchOver(long bytes) {
        if (bytes > 0) {
            launch((int) Math.min(MOST_BLOCKS, Math.ceilDiv(bytes, PACK_BYTES * THREADS_PER_BLOCK)));
        }
    }
}
