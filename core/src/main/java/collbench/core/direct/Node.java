package collbench.core.direct;

import static java.util.Objects.requireNonNull;

import collbench.core.BenchException;
import collbench.core.backend.Allocation;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.backend.Operation;
import collbench.core.backend.ScheduledOperation;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.gpu.GpuMemory;
import collbench.core.schedule.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One thread's share of the direct algorithm on its node. The whole group calls each method together. */
public final class Node {
    private final Communicator communicator;
    private final List<Memory> memories;
    private final List<PeerAccess> accesses;
    private final Placement placement;
    private final SharedBuffers buffers;
    private final Job node;
    private final NodeWorkspace workspace;
    private final int firstLocalRank;

    /**
     * @param timeout how long a rank waits for another before it gives up
     * @throws BenchException on every rank alike, with the reason, if some ranks cannot share their memory
     */
    public Node(Communicator communicator, Job group, Duration timeout) {
        this.node = group.node();
        this.communicator = communicator;
        this.memories = communicator.members().stream().map(Member::memory).toList();
        this.placement = Placement.of(group, node, memories.size());
        this.buffers = new SharedBuffers(group, node);
        this.firstLocalRank = node.member() * memories.size();
        List<GpuPeerAccess> gpus = memories.stream()
                .filter(GpuMemory.class::isInstance)
                .map(memory -> new GpuPeerAccess((GpuMemory) memory))
                .toList();
        this.accesses = gpus.isEmpty() ? Collections.nCopies(memories.size(), new HostPeerAccess()) : List.copyOf(gpus);
        NodeWorkspace.Setup setup =
                new NodeWorkspace.Setup(buffers, memories, placement.ranksHere(), firstLocalRank, timeout);
        try {
            this.workspace = gpus.isEmpty() ? setup.onHost(accesses) : setup.onGpus(gpus, group);
        } catch (BenchException failure) {
            leave();
            throw failure;
        }
    }

    public Placement placement() {
        return placement;
    }

    /** A buffer for each member, which the other ranks of the node can reach. It lives until {@link #leave}. */
    public List<Allocation> allocate(long bytes) {
        List<List<Long>> addresses = buffers.allocate(accesses, bytes);
        return IntStream.range(0, memories.size())
                .mapToObj(member -> new Allocation(addresses.get(member).get(firstLocalRank + member), bytes, () -> {}))
                .toList();
    }

    /** The calls lie in buffers from {@link #allocate}; {@code betweenNodes} gives a rank's portable schedule. */
    public Operation prepare(List<Call> calls, BiFunction<Workload, Integer, Schedule> betweenNodes) {
        Workload work = calls.getFirst().work();
        if (work.count() == 0) {
            return _ -> {};
        }
        List<List<Long>> inputs =
                buffers.locate(calls.stream().map(Call::sendAddress).toList());
        List<List<Long>> outputs =
                buffers.locate(calls.stream().map(Call::receiveAddress).toList());
        List<Allocation> packs = new ArrayList<>();
        List<DirectPlan> plans = new ArrayList<>();
        for (int member = 0; member < calls.size(); member++) {
            PeerAddresses peers = new PeerAddresses(
                    firstLocalRank + member,
                    inputs.get(member),
                    outputs.get(member),
                    workspace.stages().get(member));
            if (work.collective().reduces()) {
                plans.add(new AllReducePlan(work, placement, peers));
            } else {
                packs.add(memories.get(member).allocate(AllGatherPlan.packBytes(work, placement, peers.localRank())));
                plans.add(new AllGatherPlan(
                        work, placement, peers, packs.getLast().address()));
            }
        }
        Operation operation;
        if (placement.nodes().size() == 1) {
            packs.forEach(Allocation::close);
            operation = compile(plans, isOneShot(work) ? DirectPlan::oneShot : DirectPlan::twoShot, work);
        } else {
            operation = new HierarchicalOperation(
                    compile(plans, DirectPlan::collect, work),
                    prepareInterNode(calls, plans, betweenNodes),
                    plans.getFirst().interNode().rotates(),
                    compile(plans, DirectPlan::spread, work),
                    packs);
        }
        // Allocating on a GPU may wait for a sibling's kernel, which must therefore not be waiting for this rank yet.
        node.barrier();
        return operation;
    }

    /** Whether the host waits for the stream in the middle of an operation, which a graph cannot record. */
    public boolean meetsOnHost() {
        return workspace.barrier() instanceof HostBarrier;
    }

    /** Frees every buffer and the node's job. After a failure, the other ranks may never come: end the job instead. */
    public void leave() {
        memories.forEach(Memory::synchronize);
        buffers.release();
        accesses.forEach(PeerAccess::close);
        node.free();
    }

    private boolean isOneShot(Workload work) {
        long mostBytes =
                accesses.getFirst().oneShotBytes(work.ranks(), work.collective().reduces());
        return work.ranks() > 1 && work.sendCount() * work.type().bytes() <= mostBytes;
    }

    private Operation compile(List<DirectPlan> plans, Function<DirectPlan, Phase> phase, Workload work) {
        return new PhaseOperation(
                workspace.barrier(), accesses, plans.stream().map(phase).toList(), work);
    }

    private Operation prepareInterNode(
            List<Call> calls, List<DirectPlan> plans, BiFunction<Workload, Integer, Schedule> betweenNodes) {
        List<Call> onLanes = new ArrayList<>();
        Map<Integer, Schedule> schedules = new HashMap<>();
        for (int member = 0; member < calls.size(); member++) {
            Call call = calls.get(member);
            DirectPlan.InterNodeStep interNode = plans.get(member).interNode();
            Call inPlace = Call.on(interNode.work(), placement.here(), 0, interNode.address(), call.slots());
            // It keeps the whole workload, which sets the rotation and the divisor of an average.
            onLanes.add(
                    new Call(call.work(), call.rank(), inPlace.sendAddress(), inPlace.receiveAddress(), call.slots()));
            schedules.put(
                    call.rank(),
                    interNode.work().count() == 0
                            ? new Schedule(List.of(), 0)
                            : betweenNodes
                                    .apply(interNode.work(), placement.here())
                                    .among(placement.lane(firstLocalRank + member)));
        }
        return new ScheduledOperation(communicator, onLanes, (_, rank) -> requireNonNull(schedules.get(rank)));
    }

    private record HierarchicalOperation(
            Operation collect, Operation interNode, boolean interNodeRotates, Operation spread, List<Allocation> packs)
            implements Operation {
        @Override
        public void issue(int slot) {
            collect.issue(slot);
            interNode.issue(interNodeRotates ? slot : 0);
            spread.issue(slot);
        }

        @Override
        public void close() {
            Stream.of(collect, interNode, spread).forEach(Operation::close);
            packs.forEach(Allocation::close);
        }
    }
}
