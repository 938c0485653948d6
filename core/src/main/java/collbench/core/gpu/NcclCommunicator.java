package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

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
import collbench.core.collective.AllReduce;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.gpu.NcclNetwork.Route;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The NCCL communicators that one thread drives, each on the stream of its memory. */
final class NcclCommunicator implements Communicator {
    private final Nccl nccl;
    private final NcclBackend.Dialect dialect;
    private final int size;
    private final int registration;
    private final boolean libraryAllocates;
    private final List<Member> members;
    private final GpuMemory[] gpus;
    private final long[] comms;
    private final NcclCalls calls;
    private final MemorySegment asyncResult = Arena.ofAuto().allocate(JAVA_INT);
    private final NativeCall getAsyncError;
    private final EventStopwatch stopwatch;
    private final long leastCapability;
    private final String transport;
    private boolean failed;

    NcclCommunicator(NcclBackend.Loaded library, Job group, List<GpuMemory> memories, BackendOptions options) {
        this.nccl = library.nccl();
        this.dialect = library.dialect();
        this.gpus = memories.toArray(GpuMemory[]::new);
        this.size = group.size() * gpus.length;
        this.registration = options.registration();
        this.libraryAllocates = nccl.since(19)
                && (dialect.allocatesBuffers() || registration != 0)
                && options.memoryKind().orElse(MemoryKind.COARSE) == MemoryKind.COARSE;
        this.members = IntStream.range(0, gpus.length)
                .mapToObj(local -> new Member(group.member() * gpus.length + local, gpus[local]))
                .toList();
        this.leastCapability = -group.max(-memories.stream()
                .mapToInt(memory -> memory.gpu().capability())
                .min()
                .orElseThrow());
        this.getAsyncError = nccl.bind("ncclCommGetAsyncError", 0, asyncResult.address());
        byte[] id = agreeOnId(group);
        this.comms = inGroup((local, out) ->
                nccl.commInitRank(out, size, id, members.get(local).rank()));
        this.calls = new NcclCalls(nccl, comms, gpus);
        this.stopwatch = new EventStopwatch(this, gpus);
        verifyNetwork(group, library.log().network(), options.transport());
        this.transport = probe(group, library.log()).describe();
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

    @Override
    public Map<String, String> libraries() {
        return Map.of(nccl.name().toLowerCase(Locale.ROOT), nccl.version());
    }

    @Override
    public Optional<String> refusal(Workload work) {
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
        return calls;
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
        if (!failed) {
            stopwatch.close();
            for (long comm : comms) {
                nccl.call("ncclCommDestroy", comm);
            }
        }
    }

    private byte[] agreeOnId(Job group) {
        byte[] id = new byte[0];
        Optional<String> failure = Optional.empty();
        try {
            id = group.member() == 0 ? nccl.uniqueId() : id;
        } catch (BenchException e) {
            failure = Optional.of(e.getMessage());
        }
        failTogether(group, failure);
        return group.broadcast(id);
    }

    private interface HandleMaker {
        void make(int local, long outAddress);
    }

    /** A handle for each member, from calls that wait for each other, and so write it only when their group ends. */
    private long[] inGroup(HandleMaker maker) {
        // Not freed on the way out: after a failure, NCCL's threads may still write to it.
        MemorySegment handles = Arena.global().allocate(JAVA_LONG, gpus.length);
        nccl.groupStart();
        for (int local = 0; local < gpus.length; local++) {
            gpus[local].gpu();
            maker.make(local, handles.address() + (long) local * Long.BYTES);
        }
        nccl.groupEnd();
        return handles.toArray(JAVA_LONG);
    }

    /** Before any data moves, since ranks on different networks would wait for each other. */
    private void verifyNetwork(Job group, NcclNetwork network, Optional<String> wanted) {
        String first = group.first(Optional.of(network.label())).orElseThrow();
        String mine = nccl.name() + " on " + Libc.hostname() + " chose the network " + network.name();
        Optional<String> failure = Optional.empty();
        if (!wanted.orElse(first).equals(network.label())) {
            failure = Optional.of(wanted.map(name -> "--transport " + name + " was asked for, but " + mine)
                            .orElse(mine + ", but rank 0 chose " + first)
                    + "; NCCL_DEBUG=INFO shows why");
        }
        failTogether(group, failure);
    }

    /** NCCL connects ranks when they first need it, so one small operation makes it tell the paths. */
    private NcclNetwork probe(Job group, NcclLog log) {
        List<Allocation> words =
                Arrays.stream(gpus).map(gpu -> gpu.allocate(Long.BYTES)).toList();
        Workload work = new Workload(new AllReduce(), DataType.INT32, ReduceOp.SUM, 0, 1, size, true);
        prepare(IntStream.range(0, gpus.length)
                        .mapToObj(local -> call(work, local, 0, words.get(local).address(), 1))
                        .toList())
                .issue(0);
        await();
        // Freeing memory waits for the whole device, where a sibling thread's operation may still run.
        group.barrier();
        words.forEach(Allocation::close);

        NcclNetwork network = log.network();
        Set<Route> anywhere = EnumSet.noneOf(Route.class);
        for (Route route : Route.values()) {
            if (group.max(network.paths().contains(route) ? 1 : 0) == 1) {
                anywhere.add(route);
            }
        }
        return network.withPaths(anywhere);
    }

    private static void failTogether(Job group, Optional<String> mine) {
        group.first(mine).ifPresent(message -> {
            throw BenchException.badEnvironment(message);
        });
    }

    private Allocation allocateFromLibrary(GpuMemory gpu, long bytes) {
        gpu.gpu();
        long address = Nccl.produce(out -> nccl.call("ncclMemAlloc", out, GpuMemory.padded(bytes)));
        return gpu.adopt(address, bytes, () -> nccl.call("ncclMemFree", address));
    }

    private List<Allocation> register(List<Allocation> buffers) {
        boolean symmetric = registration == 2;
        long[] handles = inGroup((local, out) -> nccl.call(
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
