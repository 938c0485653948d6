package collbench.core.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * libc's {@code memcpy} without the JVM's change of thread state, which costs more than a short copy does. The JVM
 * cannot pause the thread meanwhile, so callers keep each copy short.
 */
public final class Memcpy {
    private static final MethodHandle NATIVE = bind(JAVA_LONG, JAVA_LONG);
    private static final MethodHandle TO_HEAP = bind(ADDRESS, JAVA_LONG);
    private static final MethodHandle FROM_HEAP = bind(JAVA_LONG, ADDRESS);

    private Memcpy() {}

    public static void copy(long to, long from, long bytes) {
        try {
            NATIVE.invokeExact(to, from, bytes);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    static void copy(MemorySegment to, long from, long bytes) {
        try {
            TO_HEAP.invokeExact(to, from, bytes);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    static void copy(long to, MemorySegment from, long bytes) {
        try {
            FROM_HEAP.invokeExact(to, from, bytes);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle bind(MemoryLayout to, MemoryLayout from) {
        return Linker.nativeLinker()
                .downcallHandle(
                        Libc.function("memcpy"),
                        FunctionDescriptor.ofVoid(to, from, JAVA_LONG),
                        Linker.Option.critical(true));
    }
}
