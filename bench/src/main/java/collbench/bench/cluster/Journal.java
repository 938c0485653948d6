package collbench.bench.cluster;

import collbench.bench.output.NcclTable;
import collbench.bench.output.SweepOutputs;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import collbench.core.result.Settings;
import collbench.core.result.Status;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The result of the run so far, in the first process. It is saved as the run goes, so a job that is killed leaves a
 * valid file that says so. The worker that leads, the watchdog and a shutdown hook all use it.
 */
public final class Journal {
    public static final String VERSION =
            Objects.toString(Journal.class.getPackage().getImplementationVersion(), "unreleased");

    /** Saving may take a twentieth of the run at most, however large the result and slow the file system. */
    private static final int RUN_TIME_PER_SAVE_TIME = 20;
    /** The first save also loads the writers, so its time says nothing of the next one's. */
    private static final long LONGEST_EARLY_PAUSE_NS = 200_000_000;

    private final RunResult.Builder result = new RunResult.Builder();
    private final SweepOutputs outputs;
    private boolean open;
    private int saves;
    private long nextSaveNs = System.nanoTime();

    Journal(Request request) {
        outputs = request.outputs();
        result.toolVersion = VERSION;
        result.status = Status.INCOMPLETE;
        result.startTime = now();
        result.arguments.addAll(request.arguments());
        result.labels.putAll(request.labels());
        result.settings.putAll(Settings.of(System.getenv()));
        result.split = request.split().map(Split::label).orElse(null);
        result.slurmJobId = System.getenv("SLURM_JOB_ID");
        result.slurmNodeList = System.getenv("SLURM_JOB_NODELIST");
    }

    /** From here on there are files to write. Until then, a refusal of the arguments leaves earlier files alone. */
    synchronized void open() {
        outputs.checkWritable();
        open = true;
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> close(Status.INCOMPLETE, Optional.of("the job was ended from outside"))));
    }

    public synchronized void update(Consumer<RunResult.Builder> change) {
        change.accept(result);
    }

    public synchronized RunResult snapshot() {
        return result.build();
    }

    public synchronized void warn(String text) {
        System.err.println("collbench: warning: " + text);
        result.warnings.add(text);
    }

    /** Saves what there is, unless the last save was too recent for what it cost. */
    public synchronized void checkpoint() {
        long startNs = System.nanoTime();
        if (open && startNs - nextSaveNs >= 0) {
            save();
            long pauseNs = RUN_TIME_PER_SAVE_TIME * (System.nanoTime() - startNs);
            nextSaveNs = System.nanoTime() + (++saves == 1 ? Math.min(pauseNs, LONGEST_EARLY_PAUSE_NS) : pauseNs);
        }
    }

    /** Saves for the last time; only the first call counts. Returns false if a file could not be written. */
    synchronized boolean close(Status status, Optional<String> error) {
        if (!open) {
            return true;
        }
        open = false;
        result.status = status;
        result.error = error.orElse(null);
        result.endTime = now();
        Optional<String> failure = save();
        // -J never replaces a file, so the names may not be the one asked for.
        outputs.ncclJsonPaths()
                .forEach(path ->
                        new NcclTable(System.out, NcclTable.Columns.PLAIN).comment("Wrote JSON output to " + path));
        failure.ifPresent(message -> System.err.println("collbench: " + message));
        return failure.isEmpty();
    }

    /** Of a run that came to its end. */
    synchronized Status verdict() {
        return result.points.stream().anyMatch(point -> point.firstWrong() != null) ? Status.WRONG_DATA : Status.OK;
    }

    /** For a run that was refused before it saved anything. */
    synchronized void discard() {
        open &= saves > 0;
    }

    /** A full disk does not stop the run: the table is still worth having, and a later save may succeed. */
    private Optional<String> save() {
        try {
            outputs.save(result.build());
            return Optional.empty();
        } catch (BenchException e) {
            return Optional.of(e.getMessage());
        }
    }

    private static String now() {
        return Instant.ofEpochMilli(System.currentTimeMillis()).toString();
    }
}
