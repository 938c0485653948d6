package collbench.core.gpu;

import collbench.core.BenchException;
import collbench.core.host.DynamicLoader;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A vendor's library, open for as long as the process lives. Its symbols stay out of the global scope, since NCCL and
 * RCCL export the same names.
 *
 * @param name the candidate that was found
 */
public record SharedLibrary(String name, long handle) {
    /**
     * Opens the first candidate that loads: a path, or a bare name for the loader to find.
     *
     * @param problem begins the message if none does
     */
    public static SharedLibrary open(String problem, List<String> candidates) {
        String obstacle = "";
        for (String candidate : candidates) {
            try {
                return new SharedLibrary(candidate, DynamicLoader.open(candidate, false));
            } catch (BenchException e) {
                if (!e.getMessage().startsWith(candidate + ": cannot open")) {
                    obstacle = "; " + candidate + " is there but does not load: " + e.getMessage();
                    // A C program would stop here too, and the next candidate is another build than the site chose.
                    break;
                }
            }
        }
        throw BenchException.badEnvironment(problem + ": looked for " + String.join(", ", candidates)
                + " (a bare name in LD_LIBRARY_PATH and the system's folders)" + obstacle);
    }

    public static boolean loads(String candidate) {
        try {
            return DynamicLoader.open(candidate, false) != 0;
        } catch (BenchException e) {
            return false;
        }
    }

    public Optional<MemorySegment> find(String symbol) {
        long address = DynamicLoader.symbol(handle, symbol);
        return address == 0 ? Optional.empty() : Optional.of(MemorySegment.ofAddress(address));
    }

    /** The file that was loaded, with links resolved. */
    public Path path() {
        return DynamicLoader.path(handle);
    }
}
