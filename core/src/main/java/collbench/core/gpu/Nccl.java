package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.backend.UnsupportedCall;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** The binding of NCCL, and of RCCL, which has the same interface. Functions are looked up when they are first used. */
final class Nccl {
    // From nccl.h.
    static final int NCCL_WIN_COLL_SYMMETRIC = 1;
    private static final int NCCL_UNIQUE_ID_BYTES = 128;

    private final String name;
    private final SharedLibrary library;
    private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();
    private final Supplier<String> fatalError;
    private final int version;
    private final NativeCall groupStart;
    private final NativeCall groupEnd;

    /**
     * @param name as users know the library
     * @param fatalError see {@link NcclDebugLog#fatalError}
     */
    Nccl(String name, SharedLibrary library, Supplier<String> fatalError) {
        this.fatalError = fatalError;
        this.name = name;
        this.library = library;
        int code = (int) produce(out -> call("ncclGetVersion", out));
        // Up to 2.8 the major version counted thousands.
        this.version = code < 10_000 ? code / 1000 * 10_000 + code % 1000 : code;
        this.groupStart = bind("ncclGroupStart");
        this.groupEnd = bind("ncclGroupEnd");
    }

    String name() {
        return name;
    }

    String version() {
        return version / 10_000 + "." + version / 100 % 100 + "." + version % 100;
    }

    /** Its version and its file, under the names that a result has for them. */
    Map<String, String> description() {
        String key = name.toLowerCase(Locale.ROOT);
        return Map.of(key, version(), key + "_path", library.path().toString());
    }

    /** Whether this is version 2.{@code minor} or later. */
    boolean since(int minor) {
        return version >= 20_000 + 100 * minor;
    }

    /** Refuses what {@code who} asks for, unless this is version 2.{@code minor} or later. */
    void require(int minor, String who) {
        if (!since(minor)) {
            throw BenchException.badEnvironment(
                    who + " needs " + name + " 2." + minor + " or later, and this is " + version());
        }
    }

    boolean has(String function) {
        return functions.containsKey(function) || library.find(function).isPresent();
    }

    NativeCall bind(String function, long... arguments) {
        return new NativeCall(function(function), arguments);
    }

    void call(String function, long... arguments) {
        check(function, bind(function, arguments).invoke(0));
    }

    void groupStart() {
        check("ncclGroupStart", groupStart.invoke(0));
    }

    void groupEnd() {
        check("ncclGroupEnd", groupEnd.invoke(0));
    }

    void check(String function, int result) {
        if (result != 0) {
            throw failure(function, result);
        }
    }

    /** From version 2.24 on. */
    boolean canResetLog() {
        return has("ncclResetDebugInit");
    }

    /** Has the library read the variables of its log again: at once, or from version 2.27 on in its next call. */
    void resetLog() {
        bind("ncclResetDebugInit").invoke(0);
    }

    byte[] uniqueId() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocate(NCCL_UNIQUE_ID_BYTES, Long.BYTES);
            call("ncclGetUniqueId", id.address());
            return id.toArray(JAVA_BYTE);
        }
    }

    /**
     * The one call that {@link NativeCall} cannot make, since the id is passed by value.
     *
     * @param mostPeers {@code maxP2pPeers}, from version 2.30 on
     */
    @SuppressWarnings("restricted")
    void commInitRank(long commAddress, int ranks, byte[] id, int rank, OptionalInt mostPeers) {
        String function = mostPeers.isPresent() ? "ncclCommInitRankConfig" : "ncclCommInitRank";
        long config = mostPeers.isPresent() ? NcclConfig.withMostPeers(mostPeers.getAsInt()) : 0;
        MemoryLayout idLayout = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(NCCL_UNIQUE_ID_BYTES, JAVA_BYTE));
        MethodHandle init = Linker.nativeLinker()
                .downcallHandle(
                        function(function),
                        FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT, idLayout, JAVA_INT, JAVA_LONG));
        int result;
        try (Arena arena = Arena.ofConfined()) {
            result = (int) init.invokeExact(commAddress, ranks, arena.allocateFrom(JAVA_BYTE, id), rank, config);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
        check(function, result);
    }

    interface HandleMaker {
        void make(int local, long outAddress);
    }

    /** A handle for each GPU, from calls that wait for each other, and so write it only when their group ends. */
    long[] inGroup(GpuMemory[] gpus, HandleMaker maker) {
        // Not freed on the way out: after a failure, NCCL's threads may still write to it.
        MemorySegment handles = Arena.global().allocate(JAVA_LONG, gpus.length);
        groupStart();
        for (int local = 0; local < gpus.length; local++) {
            gpus[local].gpu();
            maker.make(local, handles.address() + (long) local * Long.BYTES);
        }
        groupEnd();
        return handles.toArray(JAVA_LONG);
    }

    /** The word that {@code writer} leaves at the address that it is given. */
    static long produce(LongConsumer writer) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG);
            writer.accept(out.address());
            return out.get(JAVA_LONG, 0);
        }
    }

    @SuppressWarnings("EnumOrdinal") // DataType is in the order of ncclDataType_t.
    static int code(DataType type) {
        return type.ordinal();
    }

    @SuppressWarnings("EnumOrdinal") // ReduceOp is in the order of ncclRedOp_t.
    static int code(ReduceOp op) {
        return op.ordinal();
    }

    private MemorySegment function(String function) {
        return functions.computeIfAbsent(
                function,
                _ -> library.find(function)
                        .orElseThrow(() -> BenchException.badEnvironment(
                                library.name() + " has no " + function + "; use a later " + name)));
    }

    BenchException failure(String function, int result) {
        String error = Libc.string(bind("ncclGetErrorString", result).invokeWide(0));
        String fatal = fatalError.get();
        String detail = fatal.isEmpty() && has("ncclGetLastError")
                ? Libc.string(bind("ncclGetLastError").invokeWide(0))
                : fatal;
        if (detail.toLowerCase(Locale.ROOT).contains("no algorithm/protocol available")) {
            String cause = detail.strip().replaceAll("^Error : |\\.$", "");
            return new UnsupportedCall(name + " says: " + cause + "; change or unset NCCL_ALGO and NCCL_PROTO");
        }
        String message = name + " failed in " + function + ": " + error + (detail.isBlank() ? "" : ": " + detail);
        return BenchException.badEnvironment(message.strip().replaceAll("\\s+", " "));
    }
}
