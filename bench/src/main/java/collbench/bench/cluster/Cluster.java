package collbench.bench.cluster;

import collbench.bench.node.Sysfs;
import collbench.bench.output.NcclTable;
import collbench.bench.output.SweepOutputs;
import collbench.bench.watch.JvmSignals;
import collbench.bench.watch.Progress;
import collbench.bench.watch.Timeouts;
import collbench.bench.watch.Watchdog;
import collbench.bench.watch.WatchedJob;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider;
import collbench.core.backend.JobProvider.World;
import collbench.core.backend.Memory;
import collbench.core.backend.MemoryProvider;
import collbench.core.host.Libc;
import collbench.core.job.SingleProcess;
import collbench.core.job.Team;
import collbench.core.result.Status;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The life of a job: it starts the libraries and the workers, runs a command on each worker, and ends. However it
 * fails, the cause is said once and no rank is left waiting.
 */
public final class Cluster {
    /** How a run ended, as every process knows it. */
    private record Outcome(ExitStatus status, Optional<String> error) {}

    private static final long FIRST_RANKS_HEAD_START_NS = 5_000_000_000L;

    private final Request request;
    private final Launched launched = Launched.fromEnvironment();
    private final JvmSignals signals = new JvmSignals();
    private final Journal journal;
    private final Watchdog watchdog;

    private Cluster(Request request) {
        this.request = request;
        this.journal = new Journal(request);
        this.watchdog = new Watchdog(
                launched.rank(),
                launched.processes(),
                request.threads(),
                request.gpusPerThread().orElse(1),
                request.timeouts(),
                signals,
                this::giveUp);
    }

    /** Runs {@code command} on every worker of the job. The status of the worker that leads is the job's. */
    public static ExitStatus run(Request request, BiFunction<Worker, NetworkWatch, ExitStatus> command) {
        return run(request, request.options().binding(), command);
    }

    /** The same, with MPI started through another binding than the worker's communicator uses. */
    public static ExitStatus run(
            Request request, String startingBinding, BiFunction<Worker, NetworkWatch, ExitStatus> command) {
        Cluster cluster = new Cluster(request);
        Optional<Launched.WithoutMpi> unjoinable = cluster.launched.withoutMpi(System.getenv());
        if (unjoinable.isPresent()) {
            return cluster.failAlone(
                    unjoinable.get().rank(),
                    BenchException.badEnvironment(unjoinable.get().message()));
        }
        return cluster.runWith(Selection.of(request, cluster.launched), startingBinding, command);
    }

    /**
     * Reports a failure from before the job started. Under a launcher the job starts all the same, only to agree on
     * it: the other ranks may have had better arguments, and would wait for this one.
     */
    public static ExitStatus refuse(BenchException failure, PrintWriter err) {
        if (!Launched.fromEnvironment().mayHavePeers()) {
            err.println("collbench: " + failure.getMessage());
            return failure.status();
        }
        BackendOptions options = BackendOptions.plain(MemoryProvider.HOST, 1);
        Request none = new Request(
                List.of(),
                Request.AUTO,
                options,
                1,
                OptionalInt.empty(),
                Optional.empty(),
                Timeouts.DEFAULT,
                false,
                Map.of(),
                SweepOutputs.none());
        Cluster cluster = new Cluster(none);
        World world;
        try {
            world = cluster.start(options, true);
        } catch (BenchException noMpi) {
            return cluster.failAlone(cluster.launched.rank(), failure);
        }
        return cluster.end(
                world,
                cluster.guard(() -> Refusal.agree(world.job(), cluster.watchdog.progress(0), () -> {
                    throw failure;
                })));
    }

    private ExitStatus runWith(
            Selection selection, String startingBinding, BiFunction<Worker, NetworkWatch, ExitStatus> command) {
        boolean usesMpi = selection.usesMpi();
        BackendOptions options = selection.options().withBinding(startingBinding);
        World world;
        try {
            world = start(
                    usesMpi ? options : options.withoutTransport().withMemory(MemoryProvider.HOST),
                    usesMpi || launched.mayHavePeers());
        } catch (BenchException failure) {
            return failAlone(launched.rank(), failure);
        }
        Outcome outcome = guard(() -> {
            prepareProcess(world, selection);
            return ExitStatus.OK;
        });
        if (outcome.error.isEmpty()) {
            outcome = Team.run(
                    world.job(), request.threads(), team -> guard(() -> work(team, world, selection, command)));
        }
        return end(world, outcome);
    }

    private World start(BackendOptions options, boolean withMpi) {
        Progress progress = watchdog.progress(0);
        progress.phase("starting MPI");
        watchdog.start();
        if (!withMpi) {
            return new SingleProcess();
        }
        JobProvider provider = ServiceLoader.load(JobProvider.class).findFirst().orElseThrow();
        SlurmShell.hideFromMpi();
        World world = progress.waitingFor(() -> provider.start(options));
        signals.reclaim();
        if (world.job().size() >= launched.processes()) {
            watchdog.identify(world.job().member(), world.job().size());
        }
        watchdog.abortWith(world::abort);
        return world;
    }

    private void prepareProcess(World world, Selection selection) {
        Progress progress = watchdog.progress(0);
        Job processes = new WatchedJob(world.job(), progress);
        progress.phase("checking the job");
        // This comes first, because it is where ranks that refused their arguments join in.
        Refusal.agree(processes, progress, () -> {
            Selection.requireProcesses(selection.backend(), processes.size());
            return Preflight.checkWorldSize(launched, world);
        });
        Preflight.checkSameRequest(processes, request, selection);
        watchdog.connect(processes);
        Refusal.agree(processes, progress, () -> {
            if (processes.member() == 0) {
                journal.open();
            }
            selection.backend().load(selection.options());
            signals.reclaim();
            return selection;
        });
    }

    private ExitStatus work(
            Job team, World world, Selection selection, BiFunction<Worker, NetworkWatch, ExitStatus> command) {
        Progress progress = watchdog.progress(team.member() % request.threads());
        Job job = new WatchedJob(team, progress);
        int ranksPerThread = request.gpusPerThread().orElse(1);
        progress.phase("opening devices");
        Job node = job.node();
        List<Memory> memories = Refusal.agree(
                job,
                progress,
                () -> IntStream.range(0, ranksPerThread)
                        .mapToObj(local ->
                                selection.memory().open(node.member() * ranksPerThread + local, selection.options()))
                        .toList());
        int sharers = deviceSharers(node, memories);
        int colour =
                request.split().map(split -> split.colour(world.job().member())).orElse(0);
        Job group = request.split().isPresent() ? progress.waitingFor(() -> team.split(colour)) : team;
        progress.phase("connecting " + selection.backend().label());
        long freeBytes = memories.getFirst().freeBytes();
        Communicator communicator = Refusal.agree(
                job,
                progress,
                () -> progress.waitingFor(() -> selection.backend().connect(group, memories, selection.options())));
        signals.reclaim();
        Worker worker = new Worker(
                job,
                group,
                selection,
                communicator,
                node.member() == 0,
                sharers,
                freeBytes - memories.getFirst().freeBytes(),
                request.timeouts().patience(),
                progress,
                journal);
        progress.phase("checking the job");
        Preflight.describe(worker, colour, world.libraries());
        PortWatch ports = new PortWatch(Sysfs.ofThisHost(), worker.firstOfHost());
        ExitStatus status = command.apply(worker, new NetworkWatch(worker, request.rdmaRequired()));
        ports.record(worker);
        progress.phase("closing " + selection.backend().label());
        job.barrier();
        progress.waitingFor(() -> {
            communicator.close();
            memories.forEach(Memory::close);
            return status;
        });
        return status;
    }

    private static int deviceSharers(Job node, List<Memory> memories) {
        List<Long> mine = memories.stream()
                .map(memory -> (long) memory.device().busId().hashCode())
                .toList();
        List<Long> all = mine.stream()
                .flatMap(device -> Arrays.stream(node.allGather(device)).boxed())
                .toList();
        return mine.stream()
                .mapToInt(device -> Collections.frequency(all, device))
                .max()
                .orElseThrow();
    }

    /** A refusal is known to all, who end in step. Any other failure is this thread's alone, and ends the job by force. */
    private Outcome guard(Supplier<ExitStatus> step) {
        try {
            return new Outcome(step.get(), Optional.empty());
        } catch (Refusal refusal) {
            return new Outcome(refusal.status(), Optional.of(refusal.getMessage()));
        } catch (BenchException failure) {
            throw watchdog.fail(failure);
        } catch (RuntimeException | Error bug) {
            bug.printStackTrace();
            throw watchdog.fail(BenchException.badEnvironment("internal error: " + bug));
        }
    }

    private ExitStatus end(World world, Outcome outcome) {
        Progress progress = watchdog.progress(0);
        progress.phase("saving the result");
        boolean saved = true;
        if (launched.isFirst(world.job())) {
            outcome.error.ifPresent(message -> System.err.println("collbench: " + message));
            if (outcome.status == ExitStatus.BAD_INPUT) {
                journal.discard();
            }
            saved = journal.close(outcome.error.isPresent() ? Status.ERROR : journal.verdict(), outcome.error);
        } else if (world.job().size() < launched.processes()) {
            LockSupport.parkNanos(FIRST_RANKS_HEAD_START_NS);
            // Variables that were left over have no first rank behind them. Slurm's has spoken, and lets us live on.
            if (world.job().member() == 0 && !SlurmShell.isLiveTask(System.getenv())) {
                outcome.error.ifPresent(message -> System.err.println("collbench: " + message));
            }
        }
        ExitStatus mine = saved || outcome.status != ExitStatus.OK ? outcome.status : ExitStatus.BAD_ENVIRONMENT;
        // No process may exit before the first has said everything, since the launcher then kills the rest.
        long agreed = new WatchedJob(world.job(), progress).max(world.job().member() == 0 ? mine.code() : 0);
        progress.phase("ending MPI");
        watchdog.abortWith(Runtime.getRuntime()::halt);
        progress.beginWaiting();
        world.finish();
        watchdog.stop();
        return ExitStatus.of((int) agreed);
    }

    /** With no MPI the ranks cannot agree. Rank 0 speaks and its exit ends the job; a rank that outlives that is a case of its own. */
    private ExitStatus failAlone(int rank, BenchException failure) {
        watchdog.stop();
        if (rank != 0) {
            LockSupport.parkNanos(FIRST_RANKS_HEAD_START_NS);
        }
        System.err.println("collbench: " + (rank == 0 ? "" : "rank " + rank + " on " + Libc.hostname() + ": ")
                + failure.getMessage());
        return failure.status();
    }

    /** The watchdog's last words. Standard output comes last, since a reader that has stopped may be the cause. */
    private void giveUp(BenchException failure) {
        System.err.println("collbench: " + failure.getMessage());
        journal.close(
                failure.status() == ExitStatus.TIMEOUT ? Status.TIMEOUT : Status.ERROR,
                Optional.of(failure.getMessage()));
        new NcclTable(System.out, NcclTable.Columns.PLAIN).failure(failure.getMessage());
    }
}
