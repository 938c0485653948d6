package collbench.bench.cli;

import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.report.OutputFiles;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Saves the result as the run goes, so that a job which is killed leaves valid files that say so. */
final class ResultSaver implements RunListener {
    /** Saving may take a twentieth of the run at most, however large the result and slow the file system. */
    private static final int RUN_TIME_PER_SAVE_TIME = 20;

    /** But one slow save must not leave a killed job with a result that is over a minute old. */
    private static final long LONGEST_PAUSE_NS = 30_000_000_000L;
    /** The first save also loads the writers, so its time says nothing of the next one's. */
    private static final long LONGEST_EARLY_PAUSE_NS = 200_000_000;

    private final OutputFiles files;
    private @Nullable Supplier<RunResult> soFar;
    private @Nullable RunResult lastWord;
    private int saves;
    private volatile long lastSaveNs;
    private long nextSaveNs = System.nanoTime();

    ResultSaver(OutputFiles files) {
        this.files = files;
    }

    @Override
    public synchronized void started(Supplier<RunResult> result) {
        files.checkWritable();
        soFar = files.isEmpty() ? null : result;
    }

    @Override
    public void event(RunEvent event) {
        if (event instanceof RunEvent.Measuring || event instanceof RunEvent.Checkpoint) {
            checkpoint();
        }
    }

    @Override
    public void points(List<Point> points) {
        checkpoint();
    }

    @Override
    public synchronized void ending(RunResult result) {
        if (saves == 0 && Finding.exitStatus(result.allFindings()) == ExitStatus.BAD_INPUT) {
            // A slip in the arguments leaves earlier files alone.
            soFar = null;
        }
        if (soFar != null) {
            lastWord = result;
            files.save(result);
        }
    }

    @Override
    public Duration timeToEnd() {
        return Duration.ofNanos(lastSaveNs);
    }

    /** If one output has failed, the others must say so too. */
    @Override
    public synchronized void finished(RunResult result) {
        if (lastWord != null && !lastWord.allFindings().equals(result.allFindings())) {
            lastWord = result;
            saveWhatCanBe(result);
        }
    }

    /** Saves what there is, unless the last save was too recent for what it cost. */
    private synchronized void checkpoint() {
        long startNs = System.nanoTime();
        if (soFar != null && lastWord == null && startNs - nextSaveNs >= 0) {
            saveWhatCanBe(soFar.get());
            lastSaveNs = System.nanoTime() - startNs;
            long pauseNs = Math.min(RUN_TIME_PER_SAVE_TIME * lastSaveNs, LONGEST_PAUSE_NS);
            nextSaveNs = System.nanoTime() + (++saves == 1 ? Math.min(pauseNs, LONGEST_EARLY_PAUSE_NS) : pauseNs);
        }
    }

    private void saveWhatCanBe(RunResult result) {
        try {
            files.save(result);
        } catch (BenchException toldAtTheEnd) {
            // A full disk does not stop the run: the table is still worth having, and a later save may succeed.
        }
    }
}
