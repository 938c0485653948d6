package collbench.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.host.DynamicLoader;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The loaded MPI library: its functions and its constants. */
final class MpiLibrary {
    /** More than MPI_MAX_LIBRARY_VERSION_STRING and MPI_MAX_ERROR_STRING are in any MPI. */
    private static final int TEXT_BYTES = 16_384;

    private final long handle;
    private final Map<String, Long> symbols = new HashMap<>();

    private Optional<String> obstacle = Optional.empty();

    private MpiLibrary(long handle) {
        this.handle = handle;
    }

    /** The first of the candidates that exists. */
    static MpiLibrary open(List<String> candidates) {
        for (String candidate : candidates) {
            if (isPath(candidate) && !Files.exists(Path.of(candidate))) {
                continue;
            }
            try {
                return open(candidate);
            } catch (BenchException failure) {
                // After a file that is there, the next candidate would be another MPI than the launcher's.
                if (isPath(candidate)) {
                    throw failure;
                }
            }
        }
        throw BenchException.badEnvironment("no MPI library found; looked for " + String.join(", ", candidates)
                + " (bare names in the system's folders). Several processes need MPI, under NCCL and RCCL too: load"
                + " its module or give --mpi-library, and launch with mpirun or srun --mpi=pmix");
    }

    static MpiLibrary open(String file) {
        MpiLibrary library;
        try {
            // Global, because the components that Open MPI loads later may not link libmpi themselves.
            library = new MpiLibrary(DynamicLoader.open(file, true));
        } catch (BenchException e) {
            throw BenchException.badEnvironment("cannot load the MPI library " + file + ": " + e.getMessage());
        }
        if (library.find(OpenMpi.MARK).isEmpty() && library.find(Mpich.MARK).isEmpty()) {
            throw BenchException.badEnvironment(file + " has the interface of neither Open MPI nor MPICH");
        }
        return library;
    }

    void prepare(String memory) {
        LocalBridges.leaveOutOfUcx();
        obstacle = implementation().prepare(memory);
    }

    /** See {@link MpiImplementation#prepare}. */
    Optional<String> obstacle() {
        return obstacle;
    }

    MpiImplementation implementation() {
        return find(OpenMpi.MARK).isPresent() ? new OpenMpi(this) : new Mpich(this);
    }

    OptionalLong find(String name) {
        long address = symbols.computeIfAbsent(name, _ -> DynamicLoader.symbol(handle, name));
        return address == 0 ? OptionalLong.empty() : OptionalLong.of(address);
    }

    long symbol(String name) {
        return find(name).orElseThrow(() -> BenchException.badEnvironment(path() + " has no " + name));
    }

    /** The value that C calls {@code MPI_<name>}. */
    long constant(String name) {
        return implementation().constant(name);
    }

    /** A C array of handles. */
    MemorySegment handles(Arena arena, long... handles) {
        return implementation().handleBytes() == Long.BYTES
                ? arena.allocateFrom(JAVA_LONG, handles)
                : arena.allocateFrom(
                        JAVA_INT,
                        Arrays.stream(handles).mapToInt(one -> (int) one).toArray());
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
            call(function, handles(arena, object).address());
        }
    }

    void check(String function, int code) {
        if (code != 0) {
            throw failure(function, code);
        }
    }

    /** Such as "Open MPI v4.1.4" or "MPICH 4.3.2". */
    String version() {
        return description()
                .split("[,\n]", 2)[0]
                .replaceFirst("\\s*(Version|^MPI VERSION)\\s*:\\s*", " ")
                .strip();
    }

    /** All that the library says of itself. */
    String description() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(TEXT_BYTES);
            ask("MPI_Get_library_version", text.address());
            return text.getString(0);
        }
    }

    Path path() {
        try (Arena arena = Arena.ofConfined()) {
            // A Dl_info, whose first field is the file's name.
            MemorySegment info = arena.allocate(JAVA_LONG, 4);
            Libc.call("dladdr", symbol("MPI_Init_thread"), info.address());
            return DynamicLoader.resolved(Path.of(Libc.string(info.get(JAVA_LONG, 0))));
        }
    }

    private static boolean isPath(String candidate) {
        return candidate.contains("/");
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
