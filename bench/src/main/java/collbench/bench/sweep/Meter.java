package collbench.bench.sweep;

import collbench.bench.cluster.Worker;
import collbench.bench.output.Placements;
import collbench.bench.timing.BatchPass;
import collbench.bench.timing.BatchPass.Limits;
import collbench.bench.timing.CacheFlushing;
import collbench.bench.timing.Jmh;
import collbench.bench.timing.RotatingTensor;
import collbench.bench.timing.TailPass;
import collbench.bench.timing.TimedLoop;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.algorithm.Algorithm;
import collbench.core.backend.Communicator;
import collbench.core.backend.Operation;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.result.Method;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Measures the points of one collective, algorithm, type and operation, by the rule in docs/method.md. */
public final class Meter {
    static final int BATCH_ITERATIONS = 20;

    private static final long SLOW_OPERATION_NS = 5_000_000;
    private static final long SHORT_OPERATION_NS = 200_000;
    /** Enough to go round the shared-memory queue of UCX. */
    private static final int SETTLING_ROUNDS = 128;

    private static final int MOST_TAIL_SAMPLES = 1000;
    /** The launcher's flags have the last compiler take a timed method after some 250 calls. */
    private static final int JIT_WARMUP_CALLS = 600;
    /** Makes each rank's block 20 KiB: enough for our own algorithms to take every branch and loop that they have. */
    private static final int LONG_WARMUP_FACTOR = 1280;

    /** An operation so slow that this cuts the warm-up short hides the cost of slow code too. */
    static final Limits JIT_WARMUP = new Limits(1, JIT_WARMUP_CALLS, 400_000_000, false);

    private final Worker worker;
    private final Communicator communicator;
    private final Method method;
    private final Sampling sampling;
    private final Algorithm algorithm;
    private final Buffers buffers;
    private final Checker checker;
    private final List<Runnable> cacheFlushes;
    private long lastOperationNs;

    public Meter(Worker worker, Method method, Sampling sampling, Algorithm algorithm, Buffers buffers, Workload kind) {
        this.worker = worker;
        this.communicator = worker.communicator();
        this.method = method;
        this.sampling = sampling;
        this.algorithm = algorithm;
        this.buffers = buffers;
        this.checker = new Checker(worker, kind);
        this.cacheFlushes = cacheFlushes(worker, method);
    }

    /** One for each of the worker's ranks, or none without {@code -F}. */
    static List<Runnable> cacheFlushes(Worker worker, Method method) {
        if (method.cacheFlushInterval() == 0) {
            return List.of();
        }
        return worker.communicator().members().stream()
                .map(member -> member.memory()
                        .instructionCacheFlush()
                        .orElseThrow(() -> BenchException.badInput(
                                "-F flushes an AMD GPU's instruction cache, and does not go with "
                                        + worker.selection().memory().label() + " memory; remove it")))
                .toList();
    }

    /** The workload at its smallest count that still moves data. */
    static Workload smallest(Workload work) {
        long elements =
                (long) Buffers.SMALLEST_BLOCK_BYTES * work.ranks() / work.type().bytes();
        return work.withCount(work.collective().count(elements, work.type(), work.ranks()));
    }

    /** Prepares for measuring {@code points}, which differ only in their count. */
    public void warm(List<Workload> points) {
        warm(points, Placements.BOTH);
    }

    /** The warm-up runs out of place whatever is measured, as in rccl-tests. */
    void warm(List<Workload> points, Placements placements) {
        // The library first, so that its large messages do not push the timed code out of the caches again.
        points.forEach(this::warmLibrary);
        Workload smallest = smallest(points.getFirst());
        warmJit(smallest.withInPlace(false));
        long longCount = Math.min(points.getLast().count(), smallest.count() * LONG_WARMUP_FACTOR);
        if (algorithm.variesWithSize() && longCount > smallest.count()) {
            warmJit(smallest.withCount(longCount).withInPlace(false));
        }
        if (placements.inPlace().contains(true)) {
            warmJit(smallest.withInPlace(true));
        }
    }

    /** Runs the very code that will be timed, until the JIT compiler is done with it. */
    private void warmJit(Workload work) {
        enter("warming up", work);
        try (Trial trial = new Trial(work)) {
            int tails = Math.min(JIT_WARMUP_CALLS, tailSamples());
            Jmh.run(
                    JIT_WARMUP.mostInvocations(1),
                    List.of(
                            () -> trial.batches(3, JIT_WARMUP),
                            () -> new TailPass(
                                    trial.operation, worker, trial.slots, tails, JIT_WARMUP.budgetNs() / 2)));
        }
    }

    /** {@code -w}: lets the library make its connections and choose its protocol for this size. */
    private void warmLibrary(Workload work) {
        if (method.warmupIterations() > 0) {
            enter("warming up", work);
            try (Trial trial = new Trial(work, method.warmupIterations())) {
                new TimedLoop(trial.operation, communicator, worker, method.warmupIterations(), 1, 0, trial.slots)
                        .runNs();
            }
        }
    }

    /** Every worker calls it together. Only the one that leads gets each rank's own figures. */
    public Point measure(Workload work) {
        enter("timing", work);
        try (Trial trial = new Trial(work)) {
            checker.fill(trial.calls, false);
            Limits limits = method.iterations() != null ? Limits.ONE_BATCH : Limits.adaptive(sampling.budgetNs());
            Figures figures = new Figures(worker.job(), work, algorithm.label(), method.cpuTime());
            List<BatchPass> batches = new ArrayList<>();
            int samples = tailSamples() == 0 ? 0 : tailSamples() + sampling.tailSkip();
            List<TailPass> tails = new ArrayList<>();
            Jmh.run(
                    Math.max(limits.mostInvocations(1), TailPass.mostInvocations(samples)),
                    List.of(
                            () -> keep(batches, settled(trial, trial.batches(iterations(trial), limits))),
                            () -> keep(
                                    tails,
                                    new TailPass(
                                            trial.operation,
                                            worker,
                                            trial.slots,
                                            samples,
                                            sampling.tailSamples().isPresent()
                                                    ? Long.MAX_VALUE
                                                    : sampling.budgetNs()))));
            enter("checking", work);
            Optional<Checker.Verdict> verdict = check(trial);
            return figures.point(
                    batches.getFirst(),
                    trial.operationsPerBatch,
                    tails.getFirst().samplesNs(sampling.tailSkip()),
                    tails.getFirst().repeats(),
                    verdict,
                    trial.operation.note());
        }
    }

    private int tailSamples() {
        return sampling.tailSamples().orElse(MOST_TAIL_SAMPLES);
    }

    /** Also runs the one untimed operation that precedes the timing, as in nccl-tests. */
    private int iterations(Trial trial) {
        long operationNs = worker.job().max(trial.once.runNs());
        // A stall must not shrink the batch: a slow operation is believed if the last size foretold it, or it recurs.
        for (int tries = 0;
                method.iterations() == null
                        && tries < 2
                        && operationNs > Math.max(SLOW_OPERATION_NS, 4 * lastOperationNs);
                tries++) {
            operationNs = Math.min(operationNs, worker.job().max(trial.once.runNs()));
        }
        lastOperationNs = operationNs;
        long iterationNs = operationNs * method.aggregatedIterations() * Math.max(1, method.graphLaunches());
        int iterations = method.iterations() != null
                ? method.iterations()
                : operationNs <= SLOW_OPERATION_NS
                        ? BATCH_ITERATIONS
                        : Math.clamp(sampling.budgetNs() / BatchPass.FEWEST_BATCHES / iterationNs, 1, BATCH_ITERATIONS);
        worker.progress().expectBatchNs((long) Math.min(1e17, (double) iterations * iterationNs));
        return iterations;
    }

    /**
     * JMH's start pushes the library's queues and our timed code out of the caches, which no C benchmark suffers. Barriers
     * bring them back without touching the buffers. It matters only to a short operation.
     */
    private BatchPass settled(Trial trial, BatchPass pass) {
        if (lastOperationNs < SHORT_OPERATION_NS) {
            long startNs = System.nanoTime();
            for (int round = 0;
                    round < SETTLING_ROUNDS && worker.job().max(System.nanoTime() - startNs) < 10 * SHORT_OPERATION_NS;
                    round++) {
                worker.job().barrier();
            }
            trial.once.runNs();
        }
        return pass;
    }

    private Optional<Checker.Verdict> check(Trial trial) {
        Workload work = trial.calls.getFirst().work();
        Optional<Checker.Verdict> verdict = Optional.empty();
        int rounds = work.inPlace() && !work.collective().checkedInPlace() ? 0 : method.checkRounds();
        for (int round = 0;
                round < rounds && verdict.map(Checker.Verdict::wrong).orElse(0L) == 0;
                round++) {
            checker.fill(trial.calls, true);
            // Its barrier keeps ranks that write into each other's buffers from starting before all are filled.
            (method.graphLaunches() > 0 ? trial.asGraph(trial.once, 1) : trial.once).runNs();
            verdict = Optional.of(checker.verify(trial.calls));
        }
        return verdict;
    }

    private Operation prepare(List<Call> calls) {
        return worker.progress().waitingFor(() -> algorithm.prepare(communicator, calls));
    }

    private void enter(String activity, Workload work) {
        worker.progress()
                .phase(activity + " " + Agenda.name(work.collective(), algorithm) + " at " + Sizes.format(work.bytes())
                        + (work.inPlace() ? " in place" : ""));
    }

    private static <T> T keep(List<T> kept, T value) {
        kept.add(value);
        return value;
    }

    /** One workload, prepared on the buffers, with the graphs that were captured from it. */
    private final class Trial implements AutoCloseable {
        final List<Call> calls;
        final Operation operation;
        final int slots;
        final TimedLoop once;
        final List<Operation> graphs = new ArrayList<>();
        long operationsPerBatch;

        Trial(Workload work) {
            this(
                    work,
                    (long) Objects.requireNonNullElse(method.iterations(), BATCH_ITERATIONS)
                            * method.aggregatedIterations());
        }

        /** What {@code -E} and {@code -F} add is wrapped around the operation, so that a run without them pays nothing. */
        Trial(Workload work, long operations) {
            boolean rotatingTensor = method.rotatingTensor();
            calls = buffers.calls(communicator, work, method.oneBuffer() || rotatingTensor ? 1 : operations);
            Operation collective = rotatingTensor
                    ? new RotatingTensor(prepare(calls), prepare(buffers.farCalls(communicator, work)))
                    : prepare(calls);
            int positions =
                    rotatingTensor ? RotatingTensor.SLOTS : calls.getFirst().slots();
            operation = cacheFlushes.isEmpty()
                    ? collective
                    : new CacheFlushing(collective, positions, method.cacheFlushInterval(), cacheFlushes);
            slots = cacheFlushes.isEmpty() ? positions : CacheFlushing.SLOTS;
            once = new TimedLoop(operation, communicator, worker, 1, 1, 0, 1);
        }

        BatchPass batches(int iterations, Limits limits) {
            TimedLoop loop = new TimedLoop(
                    operation,
                    communicator,
                    worker,
                    iterations,
                    method.aggregatedIterations(),
                    method.blocking(),
                    slots);
            operationsPerBatch =
                    (long) iterations * method.aggregatedIterations() * Math.max(1, method.graphLaunches());
            return new BatchPass(
                    worker.job(),
                    method.average(),
                    limits,
                    List.of(method.graphLaunches() > 0 ? asGraph(loop, method.graphLaunches()) : loop));
        }

        TimedLoop asGraph(TimedLoop loop, int launches) {
            Operation graph = keep(graphs, worker.progress().waitingFor(() -> communicator.capture(loop::issueAll)));
            return new TimedLoop(graph, communicator, worker, launches, 1, 0, 1);
        }

        @Override
        public void close() {
            graphs.forEach(Operation::close);
            operation.close();
        }
    }
}
