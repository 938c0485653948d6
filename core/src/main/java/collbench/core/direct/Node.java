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
    private final List<Access> accesses;
    private final Placement placement;
    private final SharedBuffers buffers;
    private final Job node;
    private final Venue venue;
    private final int firstSeat;

    /**
     * @param patience how long a rank waits for another before it gives up
     * @throws BenchException on every rank alike, with the reason, if some ranks cannot share their memory
     */
    public Node(Communicator communicator, Job group, Duration patience) {
        this.node = group.node();
        this.communicator = communicator;
        this.memories = communicator.members().stream().map(Member::memory).toList();
        this.placement = Placement.of(group, node, memories.size());
        this.buffers = new SharedBuffers(group, node);
        this.firstSeat = node.member() * memories.size();
        List<GpuAccess> gpus = memories.stream()
                .filter(GpuMemory.class::isInstance)
                .map(memory -> new GpuAccess((GpuMemory) memory))
                .toList();
        this.accesses = gpus.isEmpty() ? Collections.nCopies(memories.size(), new HostAccess()) : List.copyOf(gpus);
        Venue.Builder builder = new Venue.Builder(buffers, memories, placement.neighbours(), firstSeat, patience);
        try {
            this.venue = gpus.isEmpty() ? builder.onHost(accesses) : builder.onGpus(gpus, group);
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
                .mapToObj(local -> new Allocation(addresses.get(local).get(firstSeat + local), bytes, () -> {}))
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
        List<Plan> plans = new ArrayList<>();
        for (int local = 0; local < calls.size(); local++) {
            View view = new View(
                    firstSeat + local,
                    inputs.get(local),
                    outputs.get(local),
                    venue.stages().get(local));
            if (work.collective().reduces()) {
                plans.add(new AllReducePlan(work, placement, view));
            } else {
                packs.add(memories.get(local).allocate(AllGatherPlan.packBytes(work, placement, view.seat())));
                plans.add(
                        new AllGatherPlan(work, placement, view, packs.getLast().address()));
            }
        }
        Operation operation;
        if (placement.nodes().size() == 1) {
            packs.forEach(Allocation::close);
            operation = compile(plans, isOneShot(work) ? Plan::oneShot : Plan::twoShot, work);
        } else {
            operation = new Hierarchy(
                    compile(plans, Plan::collect, work),
                    cross(calls, plans, betweenNodes),
                    plans.getFirst().crossing().rotates(),
                    compile(plans, Plan::spread, work),
                    packs);
        }
        // Allocating on a GPU may wait for a sibling's kernel, which must therefore not be waiting for this rank yet.
        node.barrier();
        return operation;
    }

    /** Whether the host waits for the stream in the middle of an operation, which a graph cannot record. */
    public boolean meetsOnHost() {
        return venue.meeting() instanceof HostMeeting;
    }

    /** Frees every buffer and the node's job. After a failure, the other ranks may never come: end the job instead. */
    public void leave() {
        memories.forEach(Memory::synchronize);
        buffers.release();
        accesses.forEach(Access::close);
        node.free();
    }

    private boolean isOneShot(Workload work) {
        long mostBytes =
                accesses.getFirst().oneShotBytes(work.ranks(), work.collective().reduces());
        return work.ranks() > 1 && work.sendCount() * work.type().bytes() <= mostBytes;
    }

    private Operation compile(List<Plan> plans, Function<Plan, Pass> pass, Workload work) {
        return new PassOperation(
                venue.meeting(), accesses, plans.stream().map(pass).toList(), work);
    }

    private Operation cross(List<Call> calls, List<Plan> plans, BiFunction<Workload, Integer, Schedule> betweenNodes) {
        List<Call> onLanes = new ArrayList<>();
        Map<Integer, Schedule> schedules = new HashMap<>();
        for (int local = 0; local < calls.size(); local++) {
            Call call = calls.get(local);
            Plan.Crossing crossing = plans.get(local).crossing();
            Call inPlace = Call.on(crossing.work(), placement.here(), 0, crossing.address(), call.slots());
            // It keeps the whole workload, which sets the rotation and the divisor of an average.
            onLanes.add(
                    new Call(call.work(), call.rank(), inPlace.sendAddress(), inPlace.receiveAddress(), call.slots()));
            schedules.put(
                    call.rank(),
                    crossing.work().count() == 0
                            ? new Schedule(List.of(), 0)
                            : betweenNodes
                                    .apply(crossing.work(), placement.here())
                                    .among(placement.lane(firstSeat + local)));
        }
        return new ScheduledOperation(communicator, onLanes, (_, rank) -> requireNonNull(schedules.get(rank)));
    }

    private record Hierarchy(
            Operation collect, Operation cross, boolean crossingRotates, Operation spread, List<Allocation> packs)
            implements Operation {
        @Override
        public void issue(int slot) {
            collect.issue(slot);
            cross.issue(crossingRotates ? slot : 0);
            spread.issue(slot);
        }

        @Override
        public void close() {
            Stream.of(collect, cross, spread).forEach(Operation::close);
            packs.forEach(Allocation::close);
        }
    }
}
