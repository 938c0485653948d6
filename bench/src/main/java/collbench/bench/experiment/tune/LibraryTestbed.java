package collbench.bench.experiment.tune;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.Refusal;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Checker;
import collbench.bench.engine.timing.TimedLoop;
import collbench.bench.engine.watch.Progress;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.Sizes;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Operation;
import collbench.core.backend.Tuner;
import collbench.core.backend.Tuner.Candidate;
import collbench.core.backend.Tuner.Target;
import collbench.core.collective.Broadcast;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Times candidates on the real library. The figure is that of OSU's benchmarks, and of the sweep's {@code -z 3}: each call
 * alone between barriers, and the mean over the ranks.
 */
final class LibraryTestbed implements Testbed {
    /** Hears what becomes of the candidates. */
    interface Observer {
        /** Before a candidate's code runs, with what to say if the process dies in it; and afterwards with nothing. */
        void running(Optional<String> lastWords);

        void refused(Candidate candidate, String reason);

        void wrongData(Candidate candidate, String text);
    }

    /**
     * What one page table maps. Ranks that read another's memory queue for its lock, and a program's short message lies under
     * one table. A large buffer often starts just before the end of one, where such readers would seem twice as fast.
     */
    static final long PAGE_TABLE_BYTES = 2 << 20;

    private static final int EACH_CALL_ALONE = 3;
    static final long BATCH_NS = 1_000_000;
    private static final int MOST_ITERATIONS = 200;
    /** In a longer call, what the last candidate left in the caches is lost in the time. */
    private static final long LONG_CALL_NS = 5_000_000;
    /** Giving memory back takes far longer than a call of middle size. */
    private static final int MOST_CHARGED_ITERATIONS = 5;

    /**
     * Where two ranks have not yet exchanged such messages, UCX's queue of 64 slots takes a page fault in each. A candidate
     * would lose its race by that.
     */
    private static final int WARMUP_CALLS = 128;

    private static final long WARMUP_NS = 10_000_000;

    private final RankGroup world;
    private final Job job;
    private final Progress progress;
    private final Tuner tuner;
    private final Target target;
    private final Buffers buffers;
    private final boolean chargesScratch;
    private final Observer observer;
    private final Workload unit;
    private final Checker checker;
    private final Map<Candidate, Communicator> communicators = new LinkedHashMap<>();
    private final List<Operation> operations = new ArrayList<>();
    private final Set<Candidate> unusable = new HashSet<>();

    /** @param chargesScratch whether candidates, but not the default, find their scratch memory gone in each call */
    LibraryTestbed(
            RankGroup world, Tuner tuner, Target target, Buffers buffers, boolean chargesScratch, Observer observer) {
        this.world = world;
        this.job = world.job();
        this.progress = world.progress();
        this.tuner = tuner;
        this.target = target;
        this.buffers = buffers;
        this.chargesScratch = chargesScratch;
        this.observer = observer;
        this.unit = unit(target, world.communicator().size());
        this.checker = new Checker(world, unit);
    }

    /** What is timed, at a count of 1. A broadcast has one buffer, or the root's copy would be timed with it. */
    static Workload unit(Target target, int ranks) {
        boolean inPlace = target.collective() instanceof Broadcast;
        return new Workload(target.collective(), DataType.FLOAT, ReduceOp.SUM, 0, 1, ranks, inPlace);
    }

    @Override
    public long stepBytes() {
        return unit.bytes();
    }

    @Override
    public boolean isUsable(Candidate candidate) {
        return !unusable.contains(candidate);
    }

    @Override
    public void connect(List<Candidate> candidates) {
        close();
        progress.connecting(true);
        for (Candidate candidate : usable(candidates)) {
            Optional<Candidate> forced = Optional.of(candidate).filter(one -> one != Default.DEFAULT);
            attempt(
                    new Activity("connecting for " + name(candidate), candidate),
                    () -> communicators.put(candidate, progress.waitingFor(() -> tuner.connect(target, forced))));
        }
        progress.connecting(false);
    }

    @Override
    public Map<Candidate, DoubleSupplier> timers(List<Candidate> candidates, long bytes, boolean thorough) {
        closeOperations();
        Workload work = unit.withCount(bytes / stepBytes());
        for (Candidate candidate : usable(candidates)) {
            if (thorough && candidate != Default.DEFAULT) {
                long oddCount = (work.count() - 1) | 1;
                check(
                        candidate,
                        work.withCount(oddCount).withInPlace(work.collective().checkedInPlace()));
            }
            // Last, so that the timed calls find valid numbers in the buffers.
            check(candidate, work);
        }
        long callNs = callNs(work);
        usable(candidates).forEach(candidate -> warm(candidate, work, callNs));
        Map<Candidate, DoubleSupplier> timers = new LinkedHashMap<>();
        usable(candidates).forEach(candidate -> timers.put(candidate, timer(candidate, work, callNs)));
        return timers;
    }

    /** Every worker calls it together. */
    void close() {
        closeOperations();
        progress.phase("closing the communicators of " + target.label());
        job.barrier();
        progress.beginWaiting();
        communicators.values().forEach(Communicator::close);
        progress.endWaiting();
        communicators.clear();
    }

    private void closeOperations() {
        operations.forEach(Operation::close);
        operations.clear();
    }

    private List<Candidate> usable(List<Candidate> candidates) {
        return Stream.concat(Stream.of(Default.DEFAULT), candidates.stream())
                .filter(this::isUsable)
                .toList();
    }

    private void check(Candidate candidate, Workload work) {
        if (!isUsable(candidate)) {
            return;
        }
        List<Call> calls = calls(candidate, work);
        checker.fill(calls, true);
        if (!attempt(
                activity("checking", candidate, work),
                () -> loop(candidate, prepare(candidate, work), 1).runNs())) {
            return;
        }
        Checker.Validation validation = checker.verify(calls);
        validation.first().ifPresent(first -> {
            String text = "wrong data in " + name(candidate) + " at " + work.bytes() + " bytes"
                    + (work.inPlace() ? " in place" : "") + ": " + validation.wrong() + " wrong, the first on rank "
                    + first.rank() + " at index " + first.index() + ": expected " + first.expected() + ", got "
                    + first.actual();
            if (candidate == Default.DEFAULT) {
                throw new Refusal(ExitStatus.WRONG_DATA, text);
            }
            unusable.add(candidate);
            observer.wrongData(candidate, text + advice(candidate));
        });
    }

    /** False if the library refuses the step. */
    private boolean attempt(Activity activity, Runnable step) {
        activity.begin();
        Optional<BenchException> failure = Optional.empty();
        try {
            step.run();
        } catch (BenchException e) {
            failure = Optional.of(e);
        }
        // If it failed here alone, the others are still inside it. The watchdog then reports the failure.
        progress.pendingFailure(failure.map(activity::explain));
        long[] failures = {failure.isPresent() ? 1 : 0};
        job.allReduce(failures, Job.Fold.SUM);
        progress.pendingFailure(Optional.empty());
        observer.running(Optional.empty());
        if (failures[0] == 0) {
            return true;
        }
        String reason = job.first(failure.map(BenchException::getMessage)).orElseThrow();
        // After a call that only some ranks finished, messages may be left over that would spoil later ones.
        if (activity.candidate == Default.DEFAULT || failures[0] < job.size()) {
            throw new Refusal(ExitStatus.BAD_ENVIRONMENT, reason + ", while " + activity.phase);
        }
        unusable.add(activity.candidate);
        observer.refused(activity.candidate, reason);
        return false;
    }

    /** The default's time with its barriers, which sets one length for all candidates' batches. */
    private long callNs(Workload work) {
        progress.phase(activity("timing", Default.DEFAULT, work).phase);
        TimedLoop once = loop(Default.DEFAULT, prepare(Default.DEFAULT, work), 1);
        long shortestNs = Long.MAX_VALUE;
        for (int i = 0; i < 3; i++) {
            job.barrier();
            long startNs = System.nanoTime();
            once.runAtOnceNs();
            shortestNs = Math.min(shortestNs, job.max(System.nanoTime() - startNs));
        }
        return Math.max(1, shortestNs);
    }

    private void warm(Candidate candidate, Workload work, long callNs) {
        int calls = (int) Math.min(WARMUP_CALLS, WARMUP_NS / callNs);
        if (calls > 0) {
            attempt(
                    activity("warming up", candidate, work),
                    () -> loop(candidate, prepare(candidate, work), calls).runNs());
        }
    }

    private DoubleSupplier timer(Candidate candidate, Workload work, long callNs) {
        boolean charged = chargesScratch && work.bytes() >= Malloc.RETURNED_BYTES;
        int iterations = Math.clamp(BATCH_NS / callNs, 1, charged ? MOST_CHARGED_ITERATIONS : MOST_ITERATIONS);
        Operation operation = prepare(candidate, work);
        TimedLoop leadIn = loop(candidate, operation, Math.ceilDiv(iterations, 8));
        // The default gets back the pages that a candidate's batch gave away.
        boolean leadsIn = charged ? candidate == Default.DEFAULT : callNs < LONG_CALL_NS;
        LongSupplier batchNs = charged && candidate != Default.DEFAULT
                ? onFreshPages(loop(candidate, operation, 1), iterations)
                : loop(candidate, operation, iterations)::runNs;
        Activity activity = activity("timing", candidate, work);
        long[] totalNs = new long[1];
        return () -> {
            activity.begin();
            try {
                if (leadsIn) {
                    leadIn.runNs();
                }
                totalNs[0] = batchNs.getAsLong();
            } catch (BenchException e) {
                throw activity.explain(e);
            }
            // It also keeps every rank from naming the next candidate while one is still in this one.
            job.allReduce(totalNs, Job.Fold.SUM);
            observer.running(Optional.empty());
            return Math.max(1, totalNs[0]) / 1e3 / job.size() / iterations;
        };
    }

    private static LongSupplier onFreshPages(TimedLoop once, int iterations) {
        return () -> {
            // An untimed call first, whose free empties the top of the heap.
            Malloc.returnFreedMemory();
            once.runNs();
            long totalNs = 0;
            for (int i = 0; i < iterations; i++) {
                Malloc.returnFreedMemory();
                totalNs += once.runNs();
            }
            Malloc.keepFreedMemory();
            return totalNs;
        };
    }

    private Communicator communicator(Candidate candidate) {
        return requireNonNull(communicators.get(candidate));
    }

    private List<Call> calls(Candidate candidate, Workload work) {
        return buffers.alignedCalls(communicator(candidate), work, PAGE_TABLE_BYTES);
    }

    private Operation prepare(Candidate candidate, Workload work) {
        operations.add(progress.waitingFor(() -> communicator(candidate).prepare(calls(candidate, work))));
        return operations.getLast();
    }

    private TimedLoop loop(Candidate candidate, Operation operation, int iterations) {
        return new TimedLoop(operation, communicator(candidate), world, iterations, 1, EACH_CALL_ALONE, 1);
    }

    private String name(Candidate candidate) {
        return target.label() + " by " + (candidate == Default.DEFAULT ? "the library's default" : candidate.label());
    }

    private String advice(Candidate candidate) {
        return candidate == Default.DEFAULT
                ? ""
                : " (to leave it out, add --exclude " + target.label() + ":" + candidate.label() + ")";
    }

    private Activity activity(String verb, Candidate candidate, Workload work) {
        return new Activity(verb + " " + name(candidate) + " at " + Sizes.format(work.bytes()), candidate);
    }

    /** The words are made once, so that timing makes no garbage. */
    private final class Activity {
        final Candidate candidate;
        final String phase;
        final Optional<String> lastWords;

        Activity(String what, Candidate candidate) {
            this.candidate = candidate;
            this.phase = what + advice(candidate);
            this.lastWords = Optional.of("the job ended while " + phase);
        }

        void begin() {
            progress.phase(phase);
            observer.running(lastWords);
        }

        BenchException explain(BenchException failure) {
            return new BenchException(failure.status(), failure.getMessage() + ", while " + phase);
        }
    }
}
