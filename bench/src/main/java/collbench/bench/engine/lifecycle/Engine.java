package collbench.bench.engine.lifecycle;

import collbench.bench.engine.Crashes;
import collbench.bench.engine.Experiment;
import collbench.bench.engine.LaunchInfo;
import collbench.bench.engine.Refusal;
import collbench.bench.engine.Request;
import collbench.bench.engine.ResultRecorder;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Selection;
import collbench.bench.engine.Session;
import collbench.bench.engine.SlurmShell;
import collbench.bench.engine.network.NetworkWatch;
import collbench.bench.engine.network.PortWatch;
import collbench.bench.engine.watch.JvmSignals;
import collbench.bench.engine.watch.Progress;
import collbench.bench.engine.watch.Watchdog;
import collbench.bench.engine.watch.WatchedJob;
import collbench.bench.node.Sysfs;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider;
import collbench.core.backend.JobProvider.World;
import collbench.core.backend.MemoryProvider;
import collbench.core.host.Libc;
import collbench.core.job.SingleProcess;
import collbench.core.job.Team;
import collbench.core.result.Finding;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * The life of a job in one process: it starts the libraries and the workers, runs an experiment on each worker, and ends.
 * However it fails, the cause is said once and no rank is left waiting.
 */
public final class Engine {
    private static final long FIRST_RANKS_HEAD_START_NS = 5_000_000_000L;
    private static final long TIME_TO_SAVE_NS = 2_000_000_000L;
    private static final RunListener DEAF = new RunListener() {};

    private final Request request;
    private final IntConsumer halt;
    private final LaunchInfo launch = LaunchInfo.fromEnvironment();
    private final JvmSignals signals = JvmSignals.remember();
    private final ResultRecorder recorder;
    private final Watchdog watchdog;
    private final AtomicBoolean running = new AtomicBoolean(true);
    private final CompletableFuture<ExitStatus> finished = new CompletableFuture<>();

    /**
     * @param listeners in the order in which they hear of the run
     * @param halt ends this process at once, with an exit code, when the job cannot end in step
     */
    public Engine(Request request, List<RunListener> listeners, IntConsumer halt) {
        this.request = request;
        this.halt = halt;
        this.recorder = new ResultRecorder(request, listeners);
        this.watchdog = new Watchdog(
                launch.rank(),
                launch.processes(),
                request.threads(),
                request.gpusPerThread().orElse(1),
                request.timeouts(),
                signals,
                new Watchdog.LastWords(failure -> cutShort(Finding.of(failure)), recorder::timeToEnd),
                halt);
    }

    /** Runs an experiment of its own on every worker of the job. Every process gets the status of the first. */
    public ExitStatus run(Supplier<? extends Experiment> experiments) {
        Optional<LaunchInfo.WithoutMpi> unjoinable = launch.withoutMpi(System.getenv());
        if (unjoinable.isPresent()) {
            return failAlone(
                    unjoinable.get().rank(),
                    BenchException.badEnvironment(unjoinable.get().message()),
                    false);
        }
        Preloading preloading = new Preloading(launch.mayHavePeers());
        Selection selection;
        try {
            selection = Selection.of(request, launch);
        } catch (BenchException failure) {
            return refuse(failure);
        }
        BackendOptions options = selection.options().withBinding(request.startingBinding());
        World world;
        try {
            world = start(
                    selection.usesMpi() ? options : options.withoutTransport().withMemory(MemoryProvider.HOST),
                    selection.usesMpi() || launch.mayHavePeers());
        } catch (BenchException failure) {
            return failAlone(launch.rank(), failure, true);
        }
        return end(
                world,
                guard(() -> prepareProcess(world, selection))
                        .or(() -> Team.run(
                                world.job(),
                                request.threads(),
                                team -> guard(() -> work(team, world, selection, experiments.get(), preloading)))));
    }

    /**
     * Reports a failure from before the job started. Under a launcher the job starts all the same, only to agree on
     * it: the other ranks may have had better luck, and would wait for this one.
     */
    public ExitStatus refuse(BenchException failure) {
        if (!launch.mayHavePeers()) {
            return failAlone(0, failure, true);
        }
        World world;
        try {
            world = start(request.options().withoutTransport().withMemory(MemoryProvider.HOST), true);
        } catch (BenchException noMpi) {
            return failAlone(launch.rank(), failure, true);
        }
        return end(
                world,
                guard(() -> Refusal.agree(world.job(), watchdog.progress(0), () -> {
                    throw failure;
                })));
    }

    /** For the hook of a process that is ending. If a signal ends it in mid-run, the result so far is saved. */
    public void interrupt() {
        watchdog.awaitHaltIfEnding();
        if (!running.getAndSet(false)) {
            finished.join();
        } else if (recorder.isStarted() || watchdog.isFirst()) {
            finished.complete(cutShort(new Finding(Finding.Kind.INTERRUPTED, "the job was ended from outside")));
        } else if (launch.mayHavePeers()) {
            // mpirun kills every rank as soon as one has ended, even the first in the middle of its last save.
            LockSupport.parkNanos(TIME_TO_SAVE_NS);
        }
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
        if (world.job().size() >= launch.processes()) {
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
            return Preflight.checkWorldSize(launch, world);
        });
        Preflight.checkSameRequest(processes, request, selection);
        watchdog.connect(processes);
        Refusal.agree(processes, progress, () -> {
            if (processes.member() == 0) {
                recorder.start();
            }
            selection.backend().load(selection.options());
            signals.reclaim();
            return selection;
        });
    }

    /** Nothing is closed after a failure: other ranks may still be using it, and the job is about to end. */
    private void work(Job team, World world, Selection selection, Experiment experiment, Preloading preloading) {
        Progress progress = watchdog.progress(team.member() % request.threads());
        OptionalInt colour = request.split().stream()
                .mapToInt(split -> split.colour(world.job().member()))
                .findFirst();
        Session session = new Session(request, selection, team, colour, progress, recorder);
        signals.reclaim();
        preloading.await();
        RunListener listener = session.leads() ? recorder : DEAF;
        progress.phase("checking the job");
        Preflight.describe(session, colour.orElse(0), world.libraries(), listener);
        PortWatch ports = new PortWatch(Sysfs.ofThisHost(), session.firstOfHost());
        NetworkWatch network = new NetworkWatch(session, listener, request.rdmaRequired());

        network.check(experiment.prepare(session, listener));
        // The first save also loads the writers, so it belongs to the start-up and not under -T.
        progress.phase("starting to measure");
        listener.event(new RunEvent.Measuring());
        progress.connecting(false);
        network.during(() -> experiment.run(session, listener));

        ports.record(session, listener);
        session.close();
    }

    /** A refusal is known to all, who end in step. Any other failure is this thread's alone, and ends the job by force. */
    private Optional<BenchException> guard(Runnable step) {
        try {
            step.run();
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal);
        } catch (BenchException failure) {
            throw watchdog.fail(failure);
        } catch (RuntimeException | Error crash) {
            if (!Crashes.isOutOfMemory(crash)) {
                recorder.event(new RunEvent.Crashed(crash));
            }
            throw watchdog.fail(Crashes.explain(crash));
        }
    }

    private ExitStatus end(World world, Optional<BenchException> refusal) {
        Progress progress = watchdog.progress(0);
        progress.phase("saving the result");
        boolean whole = world.job().size() >= launch.processes();
        ExitStatus status = refusal.map(BenchException::status).orElse(ExitStatus.OK);
        if (launch.isFirst(world.job())) {
            status = finish(refusal, whole || launch.tellsSize());
        } else if (!whole) {
            LockSupport.parkNanos(FIRST_RANKS_HEAD_START_NS);
            // Variables that were left over have no first rank behind them. Slurm's has spoken, and lets us live on.
            if (world.job().member() == 0 && !SlurmShell.isLiveTask(System.getenv())) {
                status = finish(refusal, false);
            }
        }
        // No process may exit before the first has said everything, since the launcher then kills the rest.
        long[] agreed = {world.job().member() == 0 ? status.code() : 0};
        guard(() -> new WatchedJob(world.job(), progress).allReduce(agreed, Job.Fold.MAX));
        running.set(false);
        finished.complete(status);
        progress.phase("ending MPI");
        watchdog.abortWith(halt);
        progress.beginWaiting();
        guard(world::finish);
        watchdog.stop();
        return ExitStatus.of((int) agreed[0]);
    }

    /** With no MPI the ranks cannot agree. Rank 0 speaks and its exit ends the job; a rank that outlives that is a case of its own. */
    private ExitStatus failAlone(int rank, BenchException failure, boolean saves) {
        watchdog.stop();
        if (rank == 0) {
            return finish(Optional.of(failure), saves);
        }
        LockSupport.parkNanos(FIRST_RANKS_HEAD_START_NS);
        String who = "rank " + rank + " on " + Libc.hostname() + ": ";
        return finish(Optional.of(new BenchException(failure.status(), who + failure.getMessage())), false);
    }

    /** @param saves whether this is the one process that may write the files */
    private ExitStatus finish(Optional<BenchException> failure, boolean saves) {
        if (saves && failure.map(BenchException::status).equals(Optional.of(ExitStatus.BAD_ENVIRONMENT))) {
            keepResult();
        }
        if (running.getAndSet(false)) {
            try {
                finished.complete(recorder.finish(failure.map(Finding::of)));
            } finally {
                finished.complete(ExitStatus.BAD_ENVIRONMENT);
            }
        }
        return finished.join();
    }

    /** From another thread than the workers'. */
    private ExitStatus cutShort(Finding cause) {
        if (watchdog.isFirst()) {
            keepResult();
        }
        return recorder.finish(Optional.of(cause));
    }

    /** An earlier run's pass must not stay on the dashboard, even if this one never began. */
    private void keepResult() {
        try {
            recorder.start();
        } catch (BenchException unwritable) {
            recorder.warning(unwritable.getMessage());
        }
    }
}
