package collbench.bench.timing;

import collbench.bench.cluster.Worker;
import collbench.bench.watch.Progress;
import collbench.core.backend.Job;
import collbench.core.backend.Operation;
import collbench.core.backend.Stopwatch;
import java.util.Arrays;
import java.util.List;

/** Times single operations, each after a barrier. */
public final class TailPass implements Pass {
    private final Operation operation;
    private final Stopwatch stopwatch;
    private final Job job;
    private final Progress progress;
    private final int slots;
    private final long budgetNs;
    private final long[][] samplesNs;
    private final long startNs = System.nanoTime();
    private final JvmActivity jvm = new JvmActivity();
    private final long[] maxima = new long[2];
    private int wanted;
    private int count;
    private int repeats;
    private int slot;

    public TailPass(Operation operation, Worker worker, int slots, int mostSamples, long budgetNs) {
        this.operation = operation;
        this.stopwatch = worker.communicator().stopwatch();
        this.job = worker.job();
        this.progress = worker.progress();
        this.slots = slots;
        this.budgetNs = budgetNs;
        this.samplesNs = new long[worker.communicator().members().size()][mostSamples];
        this.wanted = mostSamples;
    }

    public static int mostInvocations(int samples) {
        return samples + JvmActivity.MOST_REPEATS;
    }

    @Override
    public boolean finished() {
        return count == wanted;
    }

    @Override
    public void setUp() {
        jvm.begin();
        job.barrier();
        progress.beginWaiting();
    }

    @Override
    public void invoke() {
        stopwatch.start();
        operation.issue(slot);
        stopwatch.stop();
    }

    @Override
    public void tearDown() {
        progress.endWaiting();
        for (int local = 0; local < samplesNs.length; local++) {
            samplesNs[local][count] = stopwatch.elapsedNs(local);
        }
        slot = Operation.nextSlot(slot, slots);
        maxima[0] = jvm.disturbed(samplesNs[0][count]) ? 1 : 0;
        maxima[1] = System.nanoTime() - startNs;
        job.allReduce(maxima, Job.Fold.MAX);
        // One rank that waits for its compiler would be the slowest operation of the pass, and no fault of the fabric.
        if (maxima[0] == 1 && repeats < JvmActivity.MOST_REPEATS) {
            repeats++;
            return;
        }
        count++;
        wanted = maxima[1] + maxima[1] / count <= budgetNs ? wanted : count;
    }

    /** Operations that were timed again because the JVM disturbed them. */
    public int repeats() {
        return repeats;
    }

    /** The times of each of this worker's ranks, less the first {@code skipped} if there are more than that. */
    public List<long[]> samplesNs(int skipped) {
        return Arrays.stream(samplesNs)
                .map(samples -> Arrays.copyOfRange(samples, Math.min(skipped, count), count))
                .toList();
    }
}
