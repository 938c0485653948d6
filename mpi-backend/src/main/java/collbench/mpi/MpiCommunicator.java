package collbench.mpi;

import collbench.core.backend.Communicator;
import collbench.core.backend.CompositeOperation;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.backend.NativeCall;
import collbench.core.backend.Operation;
import collbench.core.backend.ScheduledOperation;
import collbench.core.backend.Transfers;
import collbench.core.collective.Broadcast;
import collbench.core.collective.Call;
import collbench.core.collective.ReduceScatter;
import collbench.core.collective.Workload;
import collbench.core.gpu.SharedLibrary;
import collbench.core.host.DynamicLoader;
import collbench.core.host.Libc;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** One MPI rank. MPI knows no streams, so the device is waited for before MPI touches its memory. */
final class MpiCommunicator implements Communicator, Transfers {
    private final MpiJob job;
    private final Memory memory;
    private final MpiBinding binding;
    private final long largestCount;
    /** A power of two, so that the pieces of a long transfer stay aligned. */
    private final long pieceBytes;

    private final UnaryOperator<MpiCall> form;
    private final boolean ownsJob;

    MpiCommunicator(MpiJob job, Memory memory, MpiBinding binding, long largestCount) {
        this(job, memory, binding, largestCount, call -> call, false);
    }

    private MpiCommunicator(
            MpiJob job,
            Memory memory,
            MpiBinding binding,
            long largestCount,
            UnaryOperator<MpiCall> form,
            boolean ownsJob) {
        this.form = form;
        this.ownsJob = ownsJob;
        this.job = job;
        this.memory = memory;
        this.binding = binding;
        this.largestCount = largestCount;
        this.pieceBytes = Long.highestOneBit(largestCount);
    }

    /** One that frees the MPI communicator when it is closed, and makes each call in the given form. */
    MpiCommunicator owningItsJob(UnaryOperator<MpiCall> newForm) {
        return new MpiCommunicator(job, memory, binding, largestCount, newForm, true);
    }

    @Override
    public int size() {
        return job.size();
    }

    @Override
    public List<Member> members() {
        return List.of(new Member(job.member(), memory));
    }

    @Override
    public String transport() {
        return job.library().implementation().transport();
    }

    @Override
    public Map<String, String> libraries() {
        Map<String, String> libraries = new TreeMap<>();
        if (transport().equals("ucx")) {
            DynamicLoader.pathIfLoaded("libucp.so.0").ifPresent(libucp -> libraries.put("ucx", ucxVersion(libucp)));
        }
        CrayGpuSupport.path().ifPresent(gtl -> libraries.put("gtl_path", gtl.toString()));
        return libraries;
    }

    @Override
    public Optional<String> refusal(Workload work) {
        Optional<String> ofMpi =
                work.collective().reduces() ? MpiTypes.refusal(work.type(), work.op()) : Optional.empty();
        return ofMpi.or(() -> binding.refusal(work));
    }

    /** In place, MPI leaves a rank's block of a reduce-scatter at the start of the buffer. Moving it would be our cost. */
    @Override
    public Call call(Workload work, int local, long sendBuffer, long receiveBuffer, int slots) {
        if (work.inPlace() && work.collective() instanceof ReduceScatter) {
            return new Call(work, job.member(), receiveBuffer, receiveBuffer, slots);
        }
        return Call.on(work, job.member(), sendBuffer, receiveBuffer, slots);
    }

    @Override
    public Operation prepare(List<Call> calls) {
        Call call = calls.getFirst();
        Workload work = call.work();
        long bytes = work.bytes();
        MpiCalls mpi = new MpiCalls(call, largestCount);
        List<Operation> parts = new ArrayList<>();
        mpi.calls()
                .forEach(one ->
                        binding.bind(form.apply(one), bytes, call.slots()).ifPresent(parts::add));
        if (parts.isEmpty()) {
            Operation schedule = new ScheduledOperation(this, calls, work.collective()::pointToPoint);
            return CompositeOperation.withNote(schedule, "made of sends and receives");
        }
        if (work.collective() instanceof Broadcast && !work.inPlace() && call.isRoot()) {
            // MPI's broadcast has one buffer, while NCCL's also fills the root's second one.
            parts.add(slot ->
                    memory.copy(call.receiveAddress() + slot * bytes, call.sendAddress() + slot * bytes, bytes));
        }
        return CompositeOperation.of(parts, mpi.note());
    }

    @Override
    public Transfers transfers() {
        return this;
    }

    @Override
    public void await() {
        memory.synchronize();
    }

    @Override
    public void begin() {
        memory.synchronize();
    }

    @Override
    public void send(int local, long address, long bytes, int peer) {
        for (long done = 0; done < bytes; done += pieceBytes) {
            binding.startSend(address + done, (int) Math.min(pieceBytes, bytes - done), peer);
        }
    }

    @Override
    public void receive(int local, long address, long bytes, int peer) {
        for (long done = 0; done < bytes; done += pieceBytes) {
            binding.startReceive(address + done, (int) Math.min(pieceBytes, bytes - done), peer);
        }
    }

    @Override
    public void start() {}

    @Override
    public void finish() {
        binding.waitAll();
    }

    @Override
    public void close() {
        if (ownsJob) {
            job.free();
        }
    }

    private static String ucxVersion(Path libucp) {
        MemorySegment function = SharedLibrary.open("UCX was not found", List.of(libucp.toString()))
                .find("ucp_get_version_string")
                .orElseThrow();
        return Libc.string(new NativeCall(function).invokeWide(0));
    }
}
