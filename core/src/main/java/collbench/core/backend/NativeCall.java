package collbench.core.backend;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * A call of a C function whose arguments are all integers or pointers, bound beforehand.
 *
 * <p>Every such function goes through one downcall with twelve 64-bit arguments. On x86-64 and Arm a callee ignores the
 * arguments and the upper halves that it does not declare. So the timed code is the same for every collective, and the
 * JIT compiler never has to compile it again.
 */
public final class NativeCall {
    public static final int ARGUMENTS = 12;

    private static final MethodHandle DOWNCALL = downcall();

    private final MemorySegment function;
    /** The arguments, then for each a mask: all ones where it is a buffer that rotates. */
    private final long[] words = new long[2 * ARGUMENTS];

    public NativeCall(MemorySegment function, long... arguments) {
        // A bare address, so that no arena has to be kept alive around each call.
        this.function = MemorySegment.ofAddress(function.address());
        System.arraycopy(arguments, 0, words, 0, arguments.length);
    }

    /** Marks the argument at {@code index} as a buffer, to which {@link #invoke} adds its shift. */
    public NativeCall rotating(int index) {
        words[ARGUMENTS + index] = -1L;
        return this;
    }

    /** Changes one argument, for a caller that makes the same call on other data and must not allocate. */
    public NativeCall set(int index, long value) {
        words[index] = value;
        return this;
    }

    /** Returns the function's result as an int, which is how libraries report errors. */
    public int invoke(long shiftBytes) {
        return (int) invokeWide(shiftBytes);
    }

    /** For a function that returns a pointer or a size. */
    public long invokeWide(long shiftBytes) {
        long[] w = words;
        try {
            return (long) DOWNCALL.invokeExact(
                    function,
                    w[0] + (shiftBytes & w[12]),
                    w[1] + (shiftBytes & w[13]),
                    w[2] + (shiftBytes & w[14]),
                    w[3] + (shiftBytes & w[15]),
                    w[4] + (shiftBytes & w[16]),
                    w[5] + (shiftBytes & w[17]),
                    w[6] + (shiftBytes & w[18]),
                    w[7] + (shiftBytes & w[19]),
                    w[8] + (shiftBytes & w[20]),
                    w[9] + (shiftBytes & w[21]),
                    w[10] + (shiftBytes & w[22]),
                    w[11] + (shiftBytes & w[23]));
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    public long functionAddress() {
        return function.address();
    }

    /** The twelve arguments and then their twelve masks, for a caller in C. */
    public long[] words() {
        return words.clone();
    }

    @SuppressWarnings("restricted")
    private static MethodHandle downcall() {
        MemoryLayout[] arguments = new MemoryLayout[ARGUMENTS];
        Arrays.fill(arguments, JAVA_LONG);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, arguments));
    }
}
