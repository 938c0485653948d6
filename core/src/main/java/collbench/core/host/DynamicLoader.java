package collbench.core.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The system's loader. Every vendor's library is opened through it, and stays open for as long as the process lives. */
public final class DynamicLoader {
    // From dlfcn.h.
    private static final int RTLD_LAZY = 1;
    private static final int RTLD_NOW = 2;
    private static final int RTLD_NOLOAD = 4;
    private static final int RTLD_GLOBAL = 0x100;
    private static final int RTLD_DI_LINKMAP = 2;

    private DynamicLoader() {}

    /**
     * Returns the handle that {@code dlopen} gives.
     *
     * @param file a path, or a bare name for the loader to find
     * @param global whether libraries that are loaded later see its symbols
     * @throws BenchException with the loader's own words, if it does not load
     */
    public static long open(String file, boolean global) {
        askLibrariesToLeaveSignalsAlone();
        // Bound beforehand, since looking up a symbol clears the loader's last error.
        NativeCall lastError = new NativeCall(Libc.function("dlerror"));
        long handle = Libc.callOnText("dlopen", file, global ? RTLD_NOW | RTLD_GLOBAL : RTLD_LAZY);
        if (handle == 0) {
            long reason = lastError.invokeWide(0);
            throw BenchException.badEnvironment(reason == 0 ? file + ": cannot open" : Libc.string(reason));
        }
        return handle;
    }

    /** 0 if there is none. */
    public static long symbol(long handle, String name) {
        try (Arena arena = Arena.ofConfined()) {
            return Libc.call("dlsym", handle, arena.allocateFrom(name).address());
        }
    }

    /** The file of an open library, with links resolved. */
    public static Path path(long handle) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment linkMap = arena.allocate(JAVA_LONG);
            Libc.call("dlinfo", handle, RTLD_DI_LINKMAP, linkMap.address());
            // The name is the second word of a struct link_map.
            long name = Libc.view(linkMap.get(JAVA_LONG, 0), 2L * Long.BYTES).getAtIndex(JAVA_LONG, 1);
            return resolved(Path.of(Libc.string(name)));
        }
    }

    /** The file that {@code name} leads to, if somebody has loaded it. */
    public static Optional<Path> pathIfLoaded(String name) {
        long handle = Libc.callOnText("dlopen", name, RTLD_LAZY | RTLD_NOLOAD);
        if (handle == 0) {
            return Optional.empty();
        }
        Path path = path(handle);
        Libc.call("dlclose", handle);
        return Optional.of(path);
    }

    /** The folders of a variable such as {@code LD_LIBRARY_PATH}, in order. */
    public static List<Path> folders(Map<String, String> environment, String variable) {
        return Arrays.stream(environment.getOrDefault(variable, "").split(":", -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder).toAbsolutePath())
                .toList();
    }

    public static Path resolved(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException gone) {
            return path;
        }
    }

    /** The JVM uses SIGSEGV in its ordinary work. These libraries would also report a real crash before it can. */
    private static void askLibrariesToLeaveSignalsAlone() {
        Libc.setenv("UCX_ERROR_SIGNALS", "", true);
        Libc.setenv("UCX_DEBUG_SIGNO", "0", true);
        Libc.setenv("IPATH_NO_BACKTRACE", "1", true);
        Libc.setenv("HFI_NO_BACKTRACE", "1", true);
    }
}
