package collbench.bench.experiment.overhead;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.Refusal;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Selection;
import collbench.bench.engine.Session;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Capacity;
import collbench.bench.engine.measure.Checker;
import collbench.bench.engine.measure.Meter;
import collbench.bench.engine.measure.PointAssembler;
import collbench.bench.engine.measure.Sampling;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.engine.measure.SizeSeries;
import collbench.bench.engine.timing.Batch;
import collbench.bench.engine.timing.BatchPass;
import collbench.bench.engine.timing.BatchPass.Limits;
import collbench.bench.engine.timing.Jmh;
import collbench.bench.engine.timing.Samples;
import collbench.bench.engine.timing.TimedLoop;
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
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times the harness's own loop and a C loop in turns, on the same library and buffers. */
public final class Overhead {
    private static final int FEWEST_ROUNDS = 10;
    private static final int MOST_ROUNDS = 5000;
    private static final long LONGEST_BATCH_NS = 20_000_000;

    private final Session session;
    private final RankGroup group;
    private final RunListener listener;
    private final Method method;
    private final Limits limits;
    private final Map<String, Communicator> bindings = new LinkedHashMap<>();
    private final MemorySegment cFunction;
    private long rowsDone;

    /** Spends {@code budgetNs} on each size. */
    public static Experiment of(List<Collective> collectives, SizeRange range, Method method, long budgetNs) {
        return (session, listener) -> new Overhead(session, listener, method, budgetNs).run(collectives, range);
    }

    private Overhead(Session session, RunListener listener, Method method, long budgetNs) {
        this.session = session;
        this.group = session.world();
        this.listener = listener;
        this.method = method;
        this.limits = new Limits(FEWEST_ROUNDS, MOST_ROUNDS, budgetNs, false);
        this.cFunction = group.agree(CLoop::function);
        Selection selection = session.selection();
        List<Memory> memories =
                List.of(group.communicator().members().getFirst().memory());
        for (String binding : List.of(BackendOptions.FFM, BackendOptions.MPIJAVA)) {
            try {
                bindings.put(
                        binding,
                        group.agree(() -> selection
                                .backend()
                                .connect(
                                        group.peers(),
                                        memories,
                                        selection.options().withBinding(binding))));
            } catch (Refusal missing) {
                listener.warning("leaving out " + binding + ": " + missing.getMessage());
            }
        }
    }

    private void run(List<Collective> collectives, SizeRange range) {
        Capacity capacity = Capacity.of(range, session);
        capacity.dropped().ifPresent(skip -> listener.warning("skipping " + skip.what() + ": " + skip.reason()));
        session.record(result -> result.method = method.withMaxBytes(capacity.windowBytes()));
        RunResult run = session.result();
        print("# collbench against a C loop: " + run.ranks() + " ranks, "
                + run.libraries().get("mpi") + " over " + run.transport() + ", " + run.memory() + " memory");
        print("# Each time is the median batch; batches alternate within this job. A ratio of 1 is level with C.");
        try (Buffers buffers = new Buffers(group, Algorithms.LIBRARY, capacity.windowBytes(), 0)) {
            boolean cold = true;
            for (Collective collective : collectives) {
                // MPI's broadcast is a single call only in place.
                Workload kind = new Workload(
                        collective,
                        DataType.FLOAT,
                        ReduceOp.SUM,
                        0,
                        0,
                        group.communicator().size(),
                        collective instanceof Broadcast);
                SizeSeries series = new SizeSeries(kind, capacity.sizes());
                if (group.job().max(isOneCall(Meter.smallest(kind), buffers) ? 0 : 1) == 1) {
                    listener.warning(
                            "skipping " + collective.label() + ": MPI has no call for it that a C loop could make");
                    continue;
                }
                if (cold) {
                    compareFirstRow(series, buffers);
                    cold = false;
                }
                compare(
                        series,
                        buffers,
                        (long) collectives.size() * capacity.sizes().size());
            }
        }
        bindings.values().forEach(Communicator::close);
    }

    /** What a sweep with {@code -w 1 -n 20} would print first, in a JVM that has measured nothing yet. */
    private void compareFirstRow(SizeSeries series, Buffers buffers) {
        Sampling sampling = new Sampling(0, OptionalInt.empty(), 0);
        Meter meter = new Meter(
                group,
                method.withIterations(Meter.BATCH_ITERATIONS),
                sampling,
                Algorithms.LIBRARY,
                buffers,
                series.work());
        meter.warm(series.all());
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
                group.job().allReduce(sumNs, Job.Fold.SUM);
                samples.add(sumNs[0] / group.job().size());
            }
            return samples.medianNs() / 1e3 / Meter.BATCH_ITERATIONS;
        }
    }

    private void compare(SizeSeries series, Buffers buffers, long allRows) {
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
                listener.warning("stopping " + name + " at " + Sizes.format(size)
                        + ": not every binding can move that in one call");
                break;
            }
            double[] timesUs = alternate(work, buffers, limits);
            listener.points(points(work, timesUs));
            print(String.format("%12d %12.3f", work.bytes(), timesUs[0])
                    + Arrays.stream(timesUs)
                            .skip(1)
                            .mapToObj(us -> String.format(" %12.3f %7.3f", us, us / timesUs[0]))
                            .collect(Collectors.joining()));
            listener.event(new RunEvent.Advanced(++rowsDone, allRows, "rows", Optional.empty()));
        }
    }

    /** Each contender counts as an algorithm. */
    private List<Point> points(Workload work, double[] timesUs) {
        List<String> names =
                Stream.concat(Stream.of("c"), bindings.keySet().stream()).toList();
        return IntStream.range(0, timesUs.length)
                .mapToObj(i -> PointAssembler.ofTimeAlone(work, names.get(i), timesUs[i]))
                .toList();
    }

    /** Whether every binding, on every rank, makes one call of it. */
    private boolean isComparable(Workload work, Buffers buffers) {
        boolean here = isOneCall(work, buffers)
                && bindings.values().stream()
                        .allMatch(binding -> binding.refusal(work).isEmpty());
        return group.job().max(here ? 0 : 1) == 0;
    }

    private Communicator ffm() {
        return requireNonNull(bindings.get(BackendOptions.FFM));
    }

    private CLoop cLoop(Arena arena, Operation operation, Call call, int iterations) {
        return new CLoop(
                arena,
                cFunction,
                group.progress(),
                group.job().nativeBarrier().orElseThrow(),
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
        group.progress().phase("comparing " + work.collective().label() + " at " + Sizes.format(work.bytes()));
        List<Communicator> communicators = List.copyOf(bindings.values());
        List<Call> calls = buffers.calls(communicators.getFirst(), work, Meter.BATCH_ITERATIONS);
        int slots = calls.getFirst().slots();
        new Checker(group, work).fill(calls, false);
        List<Operation> operations = communicators.stream()
                .map(communicator -> communicator.prepare(calls))
                .toList();
        TimedLoop once = new TimedLoop(operations.getFirst(), communicators.getFirst(), group, 1, 1, 0, 1);
        long operationNs = Math.min(group.job().max(once.runNs()), group.job().max(once.runNs()));
        int iterations = Math.clamp(LONGEST_BATCH_NS / Math.max(1, operationNs), 1, Meter.BATCH_ITERATIONS);
        List<Batch> batches = new ArrayList<>();
        Arena arena = Arena.ofConfined();
        batches.add(cLoop(arena, operations.getFirst(), calls.getFirst(), iterations));
        for (int i = 0; i < operations.size(); i++) {
            batches.add(new TimedLoop(operations.get(i), communicators.get(i), group, iterations, 1, 0, slots));
        }
        BatchPass pass = new BatchPass(group.job(), method.average(), when, batches);
        Jmh.run(when.mostInvocations(batches.size()), List.of(() -> pass));
        operations.forEach(Operation::close);
        arena.close();
        return IntStream.range(0, batches.size())
                .mapToDouble(i -> pass.contender(i).job().medianNs() / 1e3 / iterations)
                .toArray();
    }

    private void print(String line) {
        listener.event(new RunEvent.Line(line));
    }
}
