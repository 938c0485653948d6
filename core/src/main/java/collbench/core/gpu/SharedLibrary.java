package collbench.core.gpu;

import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * A vendor's library, open for as long as the process lives. Its symbols stay out of the global scope, since NCCL and
 * RCCL export the same names.
 *
 * @param name the candidate that was found
 */
public record SharedLibrary(String name, long handle) {
    private static final int RTLD_LAZY = 1;

    /**
     * Opens the first candidate that loads: a path, or a bare name for the loader to find.
     *
     * @param problem begins the message if none does
     */
    public static SharedLibrary open(String problem, List<String> candidates) {
        // Bound beforehand, since looking up a symbol clears the loader's last error.
        NativeCall dlerror = new NativeCall(Libc.function("dlerror"));
        NativeCall dlopen = new NativeCall(Libc.function("dlopen")).set(1, RTLD_LAZY);
        String obstacle = "";
        for (String candidate : candidates) {
            try (Arena arena = Arena.ofConfined()) {
                long handle =
                        dlopen.set(0, arena.allocateFrom(candidate).address()).invokeWide(0);
                if (handle != 0) {
                    return new SharedLibrary(candidate, handle);
                }
            }
            long error = dlerror.invokeWide(0);
            String reason = error == 0 ? candidate + ": cannot open" : Libc.string(error);
            if (obstacle.isEmpty() && !reason.startsWith(candidate + ": cannot open")) {
                obstacle = "; " + candidate + " is there but does not load: " + reason;
            }
        }
        throw BenchException.badEnvironment(problem + ": looked for " + String.join(", ", candidates)
                + " (a bare name in LD_LIBRARY_PATH and the system's folders)" + obstacle);
    }

    public static boolean loads(String candidate) {
        try (Arena arena = Arena.ofConfined()) {
            return Libc.call("dlopen", arena.allocateFrom(candidate).address(), RTLD_LAZY) != 0;
        }
    }

    public Optional<MemorySegment> find(String symbol) {
        try (Arena arena = Arena.ofConfined()) {
            long address = Libc.call("dlsym", handle, arena.allocateFrom(symbol).address());
            return address == 0 ? Optional.empty() : Optional.of(MemorySegment.ofAddress(address));
        }
    }
}
