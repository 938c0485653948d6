package collbench.bench.engine;

import static java.util.Objects.requireNonNull;

import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Secrets;
import collbench.core.result.Settings;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import collbench.core.result.WrongElement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Builds the result from what a run tells, passes that on to the listeners, and makes the one outcome. The worker that
 * leads, the watchdog and a signal's hook all use it. It holds no lock while a listener runs, which may be stuck in a write.
 */
public final class ResultRecorder implements RunListener {
    public static final String VERSION =
            Objects.toString(ResultRecorder.class.getPackage().getImplementationVersion(), "unreleased");

    /** So that a job which is killed outright leaves files that do not pass. */
    private static final Finding UNFINISHED = new Finding(Finding.Kind.INTERRUPTED, "the run has not come to its end");

    private static final long TIME_TO_SAY_MS = 500;

    private final RunResult.Builder result = new RunResult.Builder();
    private final List<RunListener> listeners;
    private final Set<Finding> findings = new LinkedHashSet<>();
    private final Stalls stalls = new Stalls();
    private final CompletableFuture<ExitStatus> told = new CompletableFuture<>();
    private volatile boolean started;
    private volatile boolean over;

    public ResultRecorder(Request request, List<RunListener> listeners) {
        this.listeners = listeners;
        result.toolVersion = VERSION;
        result.status = Status.INCOMPLETE;
        result.startTime = now();
        request.arguments().forEach(word -> result.arguments.add(Secrets.maskArgument(word)));
        request.labels().forEach((key, value) -> result.labels.put(key, Secrets.mask(key, value)));
        result.settings.putAll(Settings.of(System.getenv()));
        result.split = request.split().map(Split::label).orElse(null);
        result.slurmJobId = System.getenv("SLURM_JOB_ID");
        result.slurmNodeList = System.getenv("SLURM_JOB_NODELIST");
    }

    /** Makes this the process that keeps the result. Only the first call counts. */
    public void start() {
        if (!started) {
            started = true;
            listeners.forEach(listener -> listener.started(this::snapshot));
        }
    }

    public boolean isStarted() {
        return started;
    }

    /** After a signal the workers go on for a moment. What they still find is dropped, so that all outputs hold the same. */
    public synchronized void update(Consumer<RunResult.Builder> change) {
        if (!over) {
            change.accept(result);
        }
    }

    public synchronized RunResult snapshot() {
        result.findings.clear();
        result.findings.addAll(findings);
        if (!over) {
            result.findings.add(UNFINISHED);
        }
        result.findings.sort(Comparator.comparing(Finding::kind));
        result.verdict = Verdict.of(result.findings);
        int known = result.warnings.size();
        result.warnings.addAll(stalls.warnings());
        RunResult snapshot = result.build();
        result.warnings.subList(known, result.warnings.size()).clear();
        return snapshot;
    }

    @Override
    public void points(List<Point> points) {
        update(_ -> {
            result.points.addAll(points);
            stalls.add(points);
        });
        tell(listener -> listener.points(points));
        points.stream().filter(point -> point.firstWrong() != null).forEach(point -> finding(wrongData(point)));
    }

    @Override
    public void event(RunEvent event) {
        tell(listener -> listener.event(event));
        if (event instanceof RunEvent.TableEnded) {
            warnOfStalls();
        }
    }

    @Override
    public void warning(String text) {
        if (isNew(() -> !over && !result.warnings.contains(text) && result.warnings.add(text))) {
            listeners.forEach(listener -> listener.warning(text));
        }
    }

    @Override
    public void finding(Finding finding) {
        if (isNew(() -> (!over || finding.kind() == Finding.Kind.WRITE_FAILED) && findings.add(finding))) {
            listeners.forEach(listener -> listener.finding(finding));
        }
    }

    /**
     * Ends the run, for {@code cause} if it was cut short, and returns the exit status that its findings come to. The
     * first cause stands: what follows it, such as the launcher's signal, is only its consequence.
     */
    public ExitStatus finish(Optional<Finding> cause) {
        boolean first;
        boolean counts;
        synchronized (this) {
            first = !over;
            counts = first || (cause.isPresent() && result.error == null);
            if (counts) {
                over = true;
                cause.ifPresent(findings::add);
                result.status = cause.map(ResultRecorder::status).orElseGet(this::statusAtTheEnd);
                result.error = cause.map(Finding::text).orElse(null);
                result.endTime = now();
            }
        }
        if (!counts) {
            return told.join();
        }
        try {
            return conclude(cause, first ? listeners : List.of());
        } finally {
            told.complete(Finding.exitStatus(snapshot().allFindings()));
        }
    }

    @Override
    public Duration timeToEnd() {
        return listeners.stream().map(RunListener::timeToEnd).reduce(Duration.ZERO, Duration::plus);
    }

    private ExitStatus conclude(Optional<Finding> cause, List<RunListener> withLastChance) {
        // A stream that nobody reads must not keep the files from being saved, nor a dead disk the cause from being
        // said.
        CompletableFuture<?> said = CompletableFuture.runAsync(
                () -> {
                    cause.ifPresent(finding -> listeners.forEach(listener -> listener.finding(finding)));
                    warnOfStalls();
                },
                task -> Thread.ofPlatform().daemon().start(task));
        said.copy()
                .completeOnTimeout(null, TIME_TO_SAY_MS, TimeUnit.MILLISECONDS)
                .join();
        for (RunListener listener : withLastChance) {
            try {
                listener.ending(snapshot());
            } catch (BenchException failure) {
                finding(new Finding(Finding.Kind.WRITE_FAILED, failure.getMessage()));
            }
        }
        said.join();
        RunResult outcome = snapshot();
        listeners.forEach(listener -> listener.finished(outcome));
        return Finding.exitStatus(outcome.allFindings());
    }

    private void warnOfStalls() {
        List<String> warnings = new ArrayList<>();
        synchronized (this) {
            warnings.addAll(stalls.warnings());
            warnings.removeAll(result.warnings);
            result.warnings.addAll(warnings);
            stalls.clear();
        }
        warnings.forEach(text -> listeners.forEach(listener -> listener.warning(text)));
    }

    private void tell(Consumer<RunListener> news) {
        if (!over) {
            listeners.forEach(news);
        }
    }

    private synchronized boolean isNew(BooleanSupplier adding) {
        return adding.getAsBoolean();
    }

    private synchronized Finding wrongData(Point point) {
        WrongElement first = requireNonNull(point.firstWrong());
        return new Finding(
                Finding.Kind.WRONG_DATA,
                "wrong data in " + point.collective() + " of " + point.bytes() + " bytes (" + point.type() + ", "
                        + point.algorithm()
                        + (point.inPlace() ? ", in place" : "") + "): " + point.wrong() + " wrong, the first on rank "
                        + first.rank() + " ("
                        + result.devices.get(first.rank()).host() + ") at index " + first.index() + ": expected "
                        + first.expected() + ", got " + first.actual());
    }

    private Status statusAtTheEnd() {
        return findings.stream().anyMatch(finding -> finding.kind() == Finding.Kind.WRONG_DATA)
                ? Status.WRONG_DATA
                : Status.OK;
    }

    private static Status status(Finding cause) {
        return switch (cause.kind()) {
            case TIMEOUT -> Status.TIMEOUT;
            case INTERRUPTED -> Status.INCOMPLETE;
            default -> Status.ERROR;
        };
    }

    private static String now() {
        return Instant.ofEpochMilli(System.currentTimeMillis()).toString();
    }
}
