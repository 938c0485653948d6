package collbench.core.host;

import collbench.core.backend.NativeCall;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.stream.LongStream;

/** The few C library calls that Java has no counterpart for. */
public final class Libc {
    private Libc() {}

    public static MemorySegment function(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /** For a function whose arguments are all integers or pointers. Cast the result if the function returns an int. */
    public static long call(String name, long... arguments) {
        return new NativeCall(function(name), arguments).invokeWide(0);
    }

    /** As {@link #call}, for a function whose first argument is a string. */
    public static long callOnText(String name, String text, long... rest) {
        try (Arena arena = Arena.ofConfined()) {
            LongStream first = LongStream.of(arena.allocateFrom(text).address());
            return call(name, LongStream.concat(first, LongStream.of(rest)).toArray());
        }
    }

    /** Unlike {@code System.getenv}, it sees what {@link #setenv} has set. */
    public static Optional<String> getenv(String name) {
        long value = callOnText("getenv", name);
        return value == 0 ? Optional.empty() : Optional.of(string(value));
    }

    /** Sets a variable for the native libraries that are loaded later. {@code System.getenv} does not see it. */
    public static void setenv(String name, String value, boolean overwrite) {
        try (Arena arena = Arena.ofConfined()) {
            call(
                    "setenv",
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    overwrite ? 1 : 0);
        }
    }

    public static void unsetenv(String name) {
        callOnText("unsetenv", name);
    }

    public static String hostname() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(256);
            call("gethostname", name.address(), name.byteSize() - 1);
            return name.getString(0);
        }
    }

    /** The bytes at a native address. Nothing checks that they exist. */
    @SuppressWarnings("restricted")
    public static MemorySegment view(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    public static String string(long address) {
        return view(address, Integer.MAX_VALUE).getString(0);
    }
}
