package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import collbench.core.BenchException;
import collbench.core.backend.Allocation;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Member;
import collbench.core.backend.MemoryKind;
import collbench.core.backend.NativeCall;
import collbench.core.backend.Operation;
import collbench.core.backend.Stopwatch;
import collbench.core.backend.Transfers;
import collbench.core.collective.Barrier;
import collbench.core.collective.Call;
import collbench.core.collective.Collective;
import collbench.core.collective.SendReceive;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.gpu.NcclNetwork.Route;
import collbench.core.result.LibraryChoice;
import collbench.core.result.Network;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The NCCL communicators that one thread drives, each on the stream of its memory. */
final class NcclCommunicator implements Communicator {
    /** A ring of sends and receives has a peer on each side. */
    private static final OptionalInt RING_PEERS = OptionalInt.of(2);

    private final NcclBackend.LoadedLibrary library;
    private final Job group;
    private final BackendOptions options;
    private final Nccl nccl;
    private final NcclBackend.Dialect dialect;
    private final int size;
    private final int registration;
    private final boolean libraryAllocates;
    private final List<Member> members;
    private final GpuMemory[] gpus;
    private final long[] comms;
    private final NcclCalls calls;
    private final Transfers transfers;
    private final MemorySegment asyncResult = Arena.ofAuto().allocate(JAVA_INT);
    private final NativeCall getAsyncError;
    private final EventStopwatch stopwatch;
    private final long leastCapability;
    private String transport;
    private @Nullable NcclCommunicator forSendReceive;
    private boolean failed;

    NcclCommunicator(
            NcclBackend.LoadedLibrary library,
            Job group,
            List<GpuMemory> memories,
            BackendOptions options,
            OptionalInt mostPeers) {
        this.library = library;
        this.group = group;
        this.options = options;
        this.nccl = library.nccl();
        this.dialect = library.dialect();
        this.gpus = memories.toArray(GpuMemory[]::new);
        this.size = group.size() * gpus.length;
        this.registration = options.registration();
        this.libraryAllocates = nccl.since(19)
                && library.allocatesBuffers()
                && options.memoryKind().orElse(MemoryKind.COARSE) == MemoryKind.COARSE;
        this.members = IntStream.range(0, gpus.length)
                .mapToObj(local -> new Member(group.member() * gpus.length + local, gpus[local]))
                .toList();
        this.leastCapability = -group.max(-memories.stream()
                .mapToInt(memory -> memory.gpu().capability())
                .min()
                .orElseThrow());
        this.getAsyncError = nccl.bind("ncclCommGetAsyncError", 0, asyncResult.address());
        this.comms = new NcclStartUp(library, group, options.transport()).communicators(gpus, mostPeers);
        this.calls = new NcclCalls(nccl, comms, gpus);
        this.transfers = calls.transfers(DataType.INT8);
        this.stopwatch = new EventStopwatch(this, gpus);
        this.transport = library.log().network().label();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<Member> members() {
        return members;
    }

    @Override
    public String transport() {
        return transport;
    }

    /** From version 2.22 on NCCL connects ranks when they first need it, so the paths are those of the calls so far. */
    @Override
    public Network network() {
        NcclNetwork mine = library.log().network();
        List<Route> routes = List.of(Route.values());
        long[] taken = routes.stream()
                .mapToLong(route -> mine.paths().contains(route) ? 1 : 0)
                .toArray();
        group.allReduce(taken, Job.Fold.MAX);
        Set<Route> anywhere = routes.stream()
                .filter(route -> taken[routes.indexOf(route)] == 1)
                .collect(Collectors.toSet());
        transport = mine.withPaths(anywhere).describe();
        return mine.kind();
    }

    /** Some versions of RCCL log each call of a collective among their start-up messages, which would be timed too. */
    @Override
    public void beginMeasuring() {
        if (nccl.name().equals("RCCL") && nccl.canResetLog()) {
            library.log().quieten(nccl::resetLog);
        }
    }

    /**
     * On one rank it only copies. A log that cannot be switched on and off again would run in the timed passes too.
     * Before version 2.27, switching it closes a file that the library's other threads may be writing to.
     */
    @Override
    public boolean tellsChoice(Collective collective, boolean atRisk) {
        boolean switches = nccl.canResetLog() && (atRisk || nccl.since(27));
        return size > 1 && NcclChoices.isMadeFor(collective) && (library.log().hasChoices() || switches);
    }

    @Override
    public Optional<LibraryChoice> choiceIn(Runnable calling) {
        return library.log().choiceIn(calling, nccl::resetLog);
    }

    /** nccl-tests tells the library that its sendrecv has two peers, which gives each more channels. */
    @Override
    public Optional<Communicator> dedicatedTo(Collective collective) {
        if (!(collective instanceof SendReceive) || !nccl.since(30) || size <= RING_PEERS.getAsInt()) {
            return Optional.empty();
        }
        if (forSendReceive == null) {
            forSendReceive = new NcclCommunicator(library, group, List.of(gpus), options, RING_PEERS);
        }
        return Optional.of(forSendReceive);
    }

    @Override
    public Map<String, String> libraries() {
        Map<String, String> libraries = NcclPluginFiles.paths(nccl.name().toLowerCase(Locale.ROOT), library.settings());
        libraries.putAll(nccl.description());
        return libraries;
    }

    @Override
    public Optional<String> refusal(Workload work) {
        if (work.collective() instanceof Barrier) {
            return Optional.of(
                    nccl.name()
                            + " has no barrier; give --backend mpi for MPI's, or time all_reduce -b 4 -e 4, which PyTorch uses as one");
        }
        if (!work.collective().reduces()) {
            return Optional.empty();
        }
        boolean fp8 = work.type() == DataType.F8E4M3 || work.type() == DataType.F8E5M2;
        if (fp8 && leastCapability < dialect.fp8Capability()) {
            return Optional.of(nccl.name() + " reduces fp8 only on GPUs from sm_" + dialect.fp8Capability() + " on");
        }
        if (fp8 && work.op() == ReduceOp.AVG && size == 1) {
            return Optional.of(nccl.name() + " has no kernel that averages fp8 on one rank");
        }
        int minor = fp8 ? dialect.fp8Minor() : work.type() == DataType.BFLOAT16 || work.op() == ReduceOp.AVG ? 10 : 0;
        return nccl.since(minor)
                ? Optional.empty()
                : Optional.of(nccl.name() + " " + nccl.version() + " has no "
                        + work.op().label() + " of " + work.type().label() + ", which came with 2." + minor);
    }

    @Override
    public Operation prepare(List<Call> ofMembers) {
        return calls.collective(this, ofMembers);
    }

    @Override
    public Transfers transfers() {
        return transfers;
    }

    /** The loop of nccl-tests. A peer that has died shows only as an asynchronous error, never on the stream. */
    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public void await() {
        for (GpuMemory gpu : gpus) {
            while (!gpu.isIdle()) {
                for (long comm : comms) {
                    nccl.check(
                            "ncclCommGetAsyncError", getAsyncError.set(0, comm).invoke(0));
                    int result = asyncResult.get(JAVA_INT, 0);
                    if (result != 0) {
                        abort(result);
                    }
                }
                // NCCL's proxy thread may need this core.
                Thread.yield();
            }
        }
    }

    @Override
    public List<Allocation> allocate(long bytes) {
        List<Allocation> buffers = Arrays.stream(gpus)
                .map(gpu -> libraryAllocates ? allocateFromLibrary(gpu, bytes) : gpu.allocate(bytes))
                .toList();
        return registration == 0 ? buffers : register(buffers);
    }

    @Override
    public Stopwatch stopwatch() {
        return stopwatch;
    }

    @Override
    public Operation capture(Runnable issuing) {
        nccl.require(9, "-G");
        return new GraphOperation(gpus, issuing);
    }

    @Override
    public void close() {
        if (forSendReceive != null) {
            forSendReceive.close();
        }
        if (!failed) {
            stopwatch.close();
            for (long comm : comms) {
                nccl.call("ncclCommDestroy", comm);
            }
        }
    }

    private Allocation allocateFromLibrary(GpuMemory gpu, long bytes) {
        gpu.gpu();
        long address = Nccl.produce(out -> nccl.call("ncclMemAlloc", out, GpuMemory.padded(bytes)));
        return gpu.adopt(address, bytes, () -> nccl.call("ncclMemFree", address));
    }

    private List<Allocation> register(List<Allocation> buffers) {
        boolean symmetric = registration == 2;
        long[] handles = nccl.inGroup(
                gpus,
                (local, out) -> nccl.call(
                        symmetric ? "ncclCommWindowRegister" : "ncclCommRegister",
                        comms[local],
                        buffers.get(local).address(),
                        GpuMemory.padded(buffers.get(local).bytes()),
                        out,
                        Nccl.NCCL_WIN_COLL_SYMMETRIC));
        return IntStream.range(0, gpus.length)
                .mapToObj(local -> {
                    Allocation buffer = buffers.get(local);
                    return new Allocation(buffer.address(), buffer.bytes(), () -> {
                        if (!failed) {
                            nccl.call(
                                    symmetric ? "ncclCommWindowDeregister" : "ncclCommDeregister",
                                    comms[local],
                                    handles[local]);
                        }
                        buffer.close();
                    });
                })
                .toList();
    }

    /** Ends the kernels that wait for the lost peer; without that, nothing could be freed. */
    private void abort(int result) {
        failed = true;
        BenchException failure = nccl.failure("an operation under way", result);
        for (long comm : comms) {
            nccl.bind("ncclCommAbort", comm).invoke(0);
        }
        throw failure;
    }
}
