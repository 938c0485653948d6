package collbench.bench.sweep;

import static java.util.Objects.requireNonNull;

import collbench.bench.cluster.Refusal;
import collbench.bench.cluster.Selection;
import collbench.bench.cluster.Worker;
import collbench.bench.timing.Batch;
import collbench.bench.timing.BatchPass;
import collbench.bench.timing.BatchPass.Limits;
import collbench.bench.timing.CLoop;
import collbench.bench.timing.Jmh;
import collbench.bench.timing.Samples;
import collbench.bench.timing.TimedLoop;
import collbench.core.ExitStatus;
import collbench.core.Sizes;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.backend.Operation;
import collbench.core.collective.Broadcast;
import collbench.core.collective.Call;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.result.Method;
import collbench.core.result.RunResult;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times the harness's own loop and a C loop in turns, on the same library and buffers. */
public final class Overhead {
    private static final int FEWEST_ROUNDS = 10;
    private static final int MOST_ROUNDS = 5000;
    private static final long LONGEST_BATCH_NS = 20_000_000;

    private final Worker worker;
    private final Method method;
    private final Limits limits;
    private final Map<String, Communicator> bindings = new LinkedHashMap<>();
    private final MemorySegment cFunction;

    public Overhead(Worker worker, Method method, long budgetNs) {
        this.worker = worker;
        this.method = method;
        this.limits = new Limits(FEWEST_ROUNDS, MOST_ROUNDS, budgetNs, false);
        this.cFunction = worker.agree(CLoop::function);
        Selection selection = worker.selection();
        List<Memory> memories =
                List.of(worker.communicator().members().getFirst().memory());
        for (String binding : List.of(BackendOptions.FFM, BackendOptions.MPIJAVA)) {
            try {
                bindings.put(
                        binding,
                        worker.agree(() -> selection
                                .backend()
                                .connect(
                                        worker.group(),
                                        memories,
                                        selection.options().withBinding(binding))));
            } catch (Refusal missing) {
                worker.warn("leaving out " + binding + ": " + missing.getMessage());
            }
        }
    }

    public ExitStatus run(List<Collective> collectives, SizeRange range) {
        Capacity capacity = Capacity.of(range, worker);
        capacity.dropped().ifPresent(skip -> worker.warn("skipping " + skip.what() + ": " + skip.reason()));
        RunResult run = worker.journal().snapshot();
        print("# collbench against a C loop: " + run.ranks() + " ranks, "
                + run.libraries().get("mpi") + " over " + run.transport() + ", " + run.memory() + " memory");
        print("# Each time is the median batch; batches alternate within this job. A ratio of 1 is level with C.");
        try (Buffers buffers = new Buffers(worker, Algorithms.LIBRARY, capacity.windowBytes(), 0)) {
            boolean cold = true;
            for (Collective collective : collectives) {
                // MPI's broadcast is a single call only in place.
                Workload kind = new Workload(
                        collective,
                        DataType.FLOAT,
                        ReduceOp.SUM,
                        0,
                        0,
                        worker.communicator().size(),
                        collective instanceof Broadcast);
                Agenda.Series series = new Agenda.Series(kind, capacity.sizes());
                if (worker.job().max(isOneCall(Meter.smallest(kind), buffers) ? 0 : 1) == 1) {
                    worker.warn("skipping " + collective.label() + ": MPI has no call for it that a C loop could make");
                    continue;
                }
                if (cold) {
                    compareFirstRow(series, buffers);
                    cold = false;
                }
                compare(series, buffers);
            }
        }
        return ExitStatus.OK;
    }

    /** What a sweep with {@code -w 1 -n 20} would print first, in a JVM that has measured nothing yet. */
    private void compareFirstRow(Agenda.Series series, Buffers buffers) {
        Sampling sampling = new Sampling(0, OptionalInt.empty(), 0);
        Meter meter = new Meter(
                worker,
                method.withIterations(Meter.BATCH_ITERATIONS),
                sampling,
                Algorithms.LIBRARY,
                buffers,
                series.work());
        meter.warm(series.sizes().stream().map(series::at).toList());
        Workload first = series.at(series.sizes().getFirst());
        if (!isComparable(first, buffers)) {
            return;
        }
        double firstRowUs = requireNonNull(meter.measure(first).timeUs());
        // At once and without JMH: a virtual machine may move a core that has been idle, which doubles a latency.
        double inCUs = warmCUs(first, buffers);
        print(String.format(
                "# first row of a run with -w 1 -n 20: %.3f us; warm C: %.3f us; ratio %.3f",
                firstRowUs, inCUs, firstRowUs / inCUs));
    }

    private double warmCUs(Workload work, Buffers buffers) {
        List<Call> calls = buffers.calls(ffm(), work, Meter.BATCH_ITERATIONS);
        try (Arena arena = Arena.ofConfined();
                Operation operation = ffm().prepare(calls)) {
            CLoop loop = cLoop(arena, operation, calls.getFirst(), Meter.BATCH_ITERATIONS);
            Samples samples = new Samples(FEWEST_ROUNDS);
            long[] sumNs = new long[1];
            for (int round = 0; round < FEWEST_ROUNDS; round++) {
                sumNs[0] = loop.runNs();
                worker.job().allReduce(sumNs, Job.Fold.SUM);
                samples.add(sumNs[0] / worker.job().size());
            }
            return samples.medianNs() / 1e3 / Meter.BATCH_ITERATIONS;
        }
    }

    private void compare(Agenda.Series series, Buffers buffers) {
        String name = series.work().collective().label();
        print("#\n# " + name);
        print(String.format("#%11s %12s", "size (B)", "C (us)")
                + bindings.keySet().stream()
                        .map(binding -> String.format(" %12s %7s", binding + " (us)", "ratio"))
                        .collect(Collectors.joining()));
        alternate(Meter.smallest(series.work()), buffers, Meter.JIT_WARMUP);

        for (long size : series.sizes()) {
            Workload work = series.at(size);
            if (!isComparable(work, buffers)) {
                worker.warn("stopping " + name + " at " + Sizes.format(size)
                        + ": not every binding can move that in one call");
                break;
            }
            double[] timesUs = alternate(work, buffers, limits);

            print(String.format("%12d %12.3f", work.bytes(), timesUs[0])
                    + Arrays.stream(timesUs)
                            .skip(1)
                            .mapToObj(us -> String.format(" %12.3f %7.3f", us, us / timesUs[0]))
                            .collect(Collectors.joining()));
        }
    }

    /** Whether every binding, on every rank, makes one call of it. */
    private boolean isComparable(Workload work, Buffers buffers) {
        boolean here = isOneCall(work, buffers)
                && bindings.values().stream()
                        .allMatch(binding -> binding.refusal(work).isEmpty());
        return worker.job().max(here ? 0 : 1) == 0;
    }

    private Communicator ffm() {
        return requireNonNull(bindings.get(BackendOptions.FFM));
    }

    private CLoop cLoop(Arena arena, Operation operation, Call call, int iterations) {
        return new CLoop(
                arena,
                cFunction,
                worker.progress(),
                worker.job().nativeBarrier().orElseThrow(),
                operation.nativeCall().orElseThrow(),
                iterations,
                call.slots(),
                call.work().bytes());
    }

    private boolean isOneCall(Workload work, Buffers buffers) {
        if (work.collective().refusal(work.ranks()).isPresent()) {
            return false;
        }
        try (Operation operation = ffm().prepare(buffers.calls(ffm(), work, 1))) {
            return operation.nativeCall().isPresent();
        }
    }

    /** The time of one operation in C, and then through each binding. */
    private double[] alternate(Workload work, Buffers buffers, Limits when) {
        worker.progress().phase("comparing " + work.collective().label() + " at " + Sizes.format(work.bytes()));
        List<Communicator> communicators = List.copyOf(bindings.values());
        List<Call> calls = buffers.calls(communicators.getFirst(), work, Meter.BATCH_ITERATIONS);
        int slots = calls.getFirst().slots();
        new Checker(worker, work).fill(calls, false);
        List<Operation> operations = communicators.stream()
                .map(communicator -> communicator.prepare(calls))
                .toList();
        TimedLoop once = new TimedLoop(operations.getFirst(), communicators.getFirst(), worker, 1, 1, 0, 1);
        long operationNs = Math.min(worker.job().max(once.runNs()), worker.job().max(once.runNs()));
        int iterations = Math.clamp(LONGEST_BATCH_NS / Math.max(1, operationNs), 1, Meter.BATCH_ITERATIONS);
        List<Batch> batches = new ArrayList<>();
        Arena arena = Arena.ofConfined();
        batches.add(cLoop(arena, operations.getFirst(), calls.getFirst(), iterations));
        for (int i = 0; i < operations.size(); i++) {
            batches.add(new TimedLoop(operations.get(i), communicators.get(i), worker, iterations, 1, 0, slots));
        }
        BatchPass pass = new BatchPass(worker.job(), method.average(), when, batches);
        Jmh.run(when.mostInvocations(batches.size()), List.of(() -> pass));
        operations.forEach(Operation::close);
        arena.close();
        return IntStream.range(0, batches.size())
                .mapToDouble(i -> pass.contender(i).job().medianNs() / 1e3 / iterations)
                .toArray();
    }

    private void print(String line) {
        if (worker.leads()) {
            System.out.println(line);
        }
    }
}
