package collbench.core.backend;

import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Runs the schedules of a thread's ranks in lockstep. Addresses are worked out beforehand, so issuing allocates nothing. */
public final class ScheduledOperation implements Operation {
    private interface Action {
        void run(long shiftBytes);
    }

    /** @param shiftMask all ones for a buffer that rotates, zero for scratch space */
    private record Address(long base, long shiftMask) {
        long at(long shiftBytes) {
            return base + (shiftBytes & shiftMask);
        }
    }

    private final Transfers transfers;
    private final long strideBytes;
    private final List<Allocation> scratch = new ArrayList<>();
    private final Action[] actions;

    /** {@code calls} has one entry for each member of the communicator. */
    public ScheduledOperation(
            Communicator communicator, List<Call> calls, BiFunction<Workload, Integer, Schedule> scheduleOfRank) {
        this(communicator, communicator.transfers(), calls, scheduleOfRank);
    }

    /** With other transfers than the communicator's usual ones. */
    public ScheduledOperation(
            Communicator communicator,
            Transfers transfers,
            List<Call> calls,
            BiFunction<Workload, Integer, Schedule> scheduleOfRank) {
        Workload work = calls.getFirst().work();
        this.transfers = transfers;
        this.strideBytes = work.bytes();
        List<Rank> ranks = new ArrayList<>();
        for (int local = 0; local < calls.size(); local++) {
            Call call = calls.get(local);
            Schedule schedule = scheduleOfRank.apply(work, call.rank());
            Memory memory = communicator.members().get(local).memory();
            Allocation space =
                    memory.allocate(schedule.scratchCount() * work.type().bytes());
            scratch.add(space);
            Optional<Reducer> reducer = work.collective().reduces()
                    ? Optional.of(memory.reducer(work.type(), work.op()))
                    : Optional.empty();
            ranks.add(new Rank(local, call, schedule, memory, reducer, space.address(), transfers));
        }
        int rounds = ranks.stream()
                .mapToInt(rank -> rank.schedule.rounds().size())
                .max()
                .orElseThrow();
        this.actions = IntStream.range(0, rounds)
                .boxed()
                .flatMap(round -> compile(ranks, round).stream())
                .toArray(Action[]::new);
    }

    @Override
    public void issue(int slot) {
        long shiftBytes = slot * strideBytes;
        for (Action action : actions) {
            action.run(shiftBytes);
        }
    }

    @Override
    public void close() {
        scratch.forEach(Allocation::close);
    }

    private List<Action> compile(List<Rank> ranks, int round) {
        List<Action> receives = new ArrayList<>();
        List<Action> sends = new ArrayList<>();
        List<Action> localWork = new ArrayList<>();
        for (Rank rank : ranks) {
            if (round < rank.schedule.rounds().size()) {
                rank.schedule.rounds().get(round).forEach(step -> rank.compile(step, receives, sends, localWork));
            }
        }
        if (receives.isEmpty() && sends.isEmpty()) {
            return localWork;
        }
        List<Action> all = new ArrayList<>();
        all.add(_ -> transfers.begin());
        // Receives go first, so that a message finds its buffer and need not be parked.
        all.addAll(receives);
        all.addAll(sends);
        all.add(_ -> transfers.start());
        all.addAll(localWork);
        all.add(_ -> transfers.finish());
        return all;
    }

    private record Rank(
            int local,
            Call call,
            Schedule schedule,
            Memory memory,
            Optional<Reducer> reduction,
            long scratchAddress,
            Transfers transfers) {
        void compile(Step step, List<Action> receives, List<Action> sends, List<Action> localWork) {
            Workload work = call.work();
            long count = step.count();
            long bytes = count * work.type().bytes();
            switch (step) {
                case Step.Send send -> {
                    Address from = address(send.from());
                    sends.add(shift -> transfers.send(local, from.at(shift), bytes, send.peer()));
                }
                case Step.Receive receive -> {
                    Address to = address(receive.to());
                    receives.add(shift -> transfers.receive(local, to.at(shift), bytes, receive.peer()));
                }
                case Step.Copy copy -> {
                    Address to = address(copy.to());
                    Address from = address(copy.from());
                    if (!to.equals(from)) {
                        localWork.add(shift -> memory.copy(to.at(shift), from.at(shift), bytes));
                    }
                }
                case Step.Combine combine -> {
                    Address to = address(combine.to());
                    Address left = address(combine.left());
                    Address right = address(combine.right());
                    Reducer reducer = reduction.orElseThrow();
                    localWork.add(shift -> reducer.combine(to.at(shift), left.at(shift), right.at(shift), count));
                }
                case Step.Divide divide -> {
                    Address at = address(divide.at());
                    Reducer reducer = reduction.orElseThrow();
                    localWork.add(shift -> reducer.divide(at.at(shift), count, work.ranks()));
                }
            }
        }

        private Address address(Place place) {
            long offsetBytes = place.offset() * call.work().type().bytes();
            return switch (place.area()) {
                case INPUT -> new Address(call.sendAddress() + offsetBytes, -1L);
                case OUTPUT -> new Address(call.receiveAddress() + offsetBytes, -1L);
                case SCRATCH -> new Address(scratchAddress + offsetBytes, 0);
            };
        }
    }
}
