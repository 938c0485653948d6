package collbench.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.data.ReduceOp;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;

/** The loaded MPI library: its functions, and its constants, which in Open MPI are the addresses of objects. */
final class MpiLibrary {
    static final long IN_PLACE = 1;
    static final long STATUS_IGNORE = 0;

    private static final int RTLD_NOW = 2;
    private static final int RTLD_GLOBAL = 0x100;
    /** More than MPI_MAX_LIBRARY_VERSION_STRING and MPI_MAX_ERROR_STRING are in any MPI. */
    private static final int TEXT_BYTES = 16_384;

    private final long handle;
    private final Map<String, Long> symbols = new HashMap<>();

    private MpiLibrary(long handle) {
        this.handle = handle;
    }

    static MpiLibrary open(List<String> candidates) {
        for (String candidate : candidates) {
            try (Arena arena = Arena.ofConfined()) {
                // Global, because the components that Open MPI loads later may not link libmpi themselves.
                long handle = Libc.call("dlopen", arena.allocateFrom(candidate).address(), RTLD_NOW | RTLD_GLOBAL);
                if (handle != 0) {
                    MpiLibrary library = new MpiLibrary(handle);
                    if (library.find("ompi_mpi_comm_world").isEmpty()) {
                        throw BenchException.badEnvironment(candidate + " is not Open MPI's library");
                    }
                    return library;
                }
                if (candidate.startsWith("/") && Files.exists(Path.of(candidate))) {
                    // The next candidate would be another MPI than the launcher's.
                    throw BenchException.badEnvironment("cannot load " + candidate + "; ldd on it shows what it lacks");
                }
            }
        }
        throw BenchException.badEnvironment("no MPI library found; looked for " + String.join(", ", candidates)
                + " (bare names in LD_LIBRARY_PATH and the system's folders)");
    }

    OptionalLong find(String name) {
        long address = symbols.computeIfAbsent(name, _ -> {
            try (Arena arena = Arena.ofConfined()) {
                return Libc.call("dlsym", handle, arena.allocateFrom(name).address());
            }
        });
        return address == 0 ? OptionalLong.empty() : OptionalLong.of(address);
    }

    long symbol(String name) {
        return find(name).orElseThrow(() -> BenchException.badEnvironment(path() + " has no " + name));
    }

    /** The handle that C calls {@code MPI_<name>}. */
    long constant(String name) {
        return symbol("ompi_mpi_" + name.toLowerCase(Locale.ROOT));
    }

    long operation(ReduceOp op) {
        return constant("op_" + op.label());
    }

    NativeCall bind(String function, long... arguments) {
        return new NativeCall(MemorySegment.ofAddress(symbol(function)), arguments);
    }

    void call(String function, long... arguments) {
        check(function, bind(function, arguments).invoke(0));
    }

    /** For a function whose last argument, left out here, receives an int or a handle. */
    long ask(String function, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(JAVA_LONG);
            long[] all = Arrays.copyOf(arguments, arguments.length + 1);
            all[arguments.length] = answer.address();
            call(function, all);
            return answer.get(JAVA_LONG, 0);
        }
    }

    /** For a function such as {@code MPI_Type_commit}, which takes a handle by reference. */
    void callOn(String function, long object) {
        try (Arena arena = Arena.ofConfined()) {
            call(function, arena.allocateFrom(JAVA_LONG, object).address());
        }
    }

    void check(String function, int code) {
        if (code != 0) {
            throw failure(function, code);
        }
    }

    /** Such as "Open MPI v4.1.4". */
    String version() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(TEXT_BYTES);
            ask("MPI_Get_library_version", text.address());
            return text.getString(0).split("[,\n]", 2)[0];
        }
    }

    Path path() {
        return LibraryFinder.mappedFile("self", "/libmpi.so").orElse(Path.of("libmpi.so"));
    }

    private BenchException failure(String function, int code) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(TEXT_BYTES);
            bind(
                            "MPI_Error_string",
                            code,
                            text.address(),
                            arena.allocate(JAVA_INT).address())
                    .invoke(0);
            return BenchException.badEnvironment(function + " failed: " + text.getString(0));
        }
    }
}
