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
import collbench.core.schedule.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One thread's share of the direct algorithm on its node. The whole group calls each method together. */
public final class Node {
    private static final long PAGE_BYTES = 4096;

    private final Communicator communicator;
    private final List<Memory> memories;
    private final List<Access> accesses;
    private final Placement placement;
    private final SharedBuffers buffers;
    private final Rendezvous rendezvous;
    private final int firstSeat;

    /**
     * @param patience how long a rank waits for another before it gives up
     * @throws BenchException on every rank alike, with the reason, if some ranks cannot share their memory
     */
    public Node(Communicator communicator, Job group, Duration patience) {
        Job node = group.node();
        this.communicator = communicator;
        this.memories = communicator.members().stream().map(Member::memory).toList();
        this.accesses = memories.stream().<Access>map(_ -> new HostAccess()).toList();
        this.placement = Placement.of(group, node, memories.size());
        this.buffers = new SharedBuffers(group, node);
        this.firstSeat = node.member() * memories.size();
        try {
            this.rendezvous = onHost(node.member(), patience);
        } catch (BenchException failure) {
            buffers.release();
            throw failure;
        }
    }

    public Placement placement() {
        return placement;
    }

    /** A buffer for each member, which the other ranks of the node can reach. It lives until {@link #leave}. */
    public List<Allocation> allocate(long bytes) {
        List<List<Long>> addresses = buffers.allocate(accesses, bytes).addresses();
        return IntStream.range(0, memories.size())
                .mapToObj(local -> new Allocation(addresses.get(local).get(firstSeat + local), bytes, () -> {}))
                .toList();
    }

    /** @param betweenNodes gives the schedule of one rank of a portable algorithm */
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
            View view = new View(firstSeat + local, inputs.get(local), outputs.get(local), rendezvous.stages(local));
            if (work.collective().reduces()) {
                plans.add(new AllReducePlan(work, placement, view));
            } else {
                packs.add(memories.get(local).allocate(AllGatherPlan.packBytes(work, placement, view.seat())));
                plans.add(
                        new AllGatherPlan(work, placement, view, packs.getLast().address()));
            }
        }
        if (placement.nodes().size() == 1) {
            packs.forEach(Allocation::close);
            return compile(plans, isOneShot(work) ? Plan::oneShot : Plan::twoShot, work);
        }
        return new Hierarchy(
                compile(plans, Plan::collect, work),
                cross(calls, plans, betweenNodes),
                plans.getFirst().crossing().rotates(),
                compile(plans, Plan::spread, work),
                packs);
    }

    /** The longest input that goes in one shot; a longer one takes other code. */
    public long oneShotBytes(Workload work) {
        return work.ranks() == 1
                ? 0
                : accesses.getFirst()
                        .oneShotBytes(work.ranks(), work.collective().reduces());
    }

    /** Frees every buffer. After a failure, the other ranks may never come: end the job instead. */
    public void leave() {
        memories.forEach(Memory::synchronize);
        rendezvous.close();
        buffers.release();
        accesses.forEach(Access::close);
    }

    private boolean isOneShot(Workload work) {
        return work.sendCount() * work.type().bytes() <= oneShotBytes(work);
    }

    private Operation compile(List<Plan> plans, Function<Plan, Pass> pass, Workload work) {
        return rendezvous.compile(plans.stream().map(pass).toList(), work);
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

    private Rendezvous onHost(int thread, Duration patience) {
        long halfBytes = HostAccess.STAGE_BYTES + PAGE_BYTES;
        List<List<Long>> regions = buffers.allocate(accesses, 2 * halfBytes).addresses();
        long[] flags = perThread(regions.getFirst()).stream()
                .mapToLong(Long::longValue)
                .toArray();
        List<List<Long>> stages = regions.stream()
                .map(seen ->
                        seen.stream().map(region -> region + Flags.FLAG_BYTES).toList())
                .toList();
        return new HostRendezvous(
                new Flags(flags, thread, halfBytes, perThread(placement.neighbours()), patience),
                memories,
                accesses,
                stages);
    }

    /** The entry of each thread's first member. */
    private <T> List<T> perThread(List<T> bySeat) {
        return IntStream.range(0, bySeat.size() / memories.size())
                .mapToObj(thread -> bySeat.get(thread * memories.size()))
                .toList();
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
