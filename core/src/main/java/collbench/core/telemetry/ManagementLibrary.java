package collbench.core.telemetry;

import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.gpu.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What NVML and AMD SMI have in common: a function returns 0 for success, and answers through a pointer. */
record ManagementLibrary(SharedLibrary library) {
    /** AMD's structures grow with each release, and the library fills them whole. The largest has 5 KiB. */
    private static final int ANSWER_BYTES = 32 << 10;

    static Optional<ManagementLibrary> open(List<String> candidates) {
        try {
            return Optional.of(new ManagementLibrary(SharedLibrary.open("no management library", candidates)));
        } catch (BenchException notInstalled) {
            return Optional.empty();
        }
    }

    /** False also if this release lacks the function. */
    boolean call(String function, long... arguments) {
        // AMD SMI's start and its caches are not safe for several threads.
        synchronized (ManagementLibrary.class) {
            return library.find(function)
                    .filter(address -> new NativeCall(address, arguments).invoke(0) == 0)
                    .isPresent();
        }
    }

    /** Calls a function whose last argument, after {@code arguments}, points to its answer. */
    <T> Optional<T> ask(String function, Function<MemorySegment, @Nullable T> reader, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(ANSWER_BYTES, Long.BYTES);
            long[] all = Arrays.copyOf(arguments, arguments.length + 1);
            all[arguments.length] = answer.address();
            return call(function, all) ? Optional.ofNullable(reader.apply(answer)) : Optional.empty();
        }
    }

    /** Null for an empty text. */
    static @Nullable String text(MemorySegment answer, long offset) {
        String text = answer.getString(offset).strip();
        return text.isEmpty() || text.equals("N/A") ? null : text;
    }
}
