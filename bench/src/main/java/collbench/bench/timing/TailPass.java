package collbench.bench.timing;

import collbench.bench.cluster.Worker;
import collbench.bench.watch.Progress;
import collbench.core.backend.Job;
import collbench.core.backend.Operation;
import collbench.core.backend.Stopwatch;
import java.util.Arrays;
import java.util.List;

/** Times single operations, each after a barrier. The workers compare notes only now and then, to stay within the budget. */
public final class TailPass implements Pass {
    private final Operation operation;
    private final Stopwatch stopwatch;
    private final Job job;
    private final Progress progress;
    private final int slots;
    private final long budgetNs;
    private final long[][] samplesNs;
    private final long startNs = System.nanoTime();
    private int wanted;
    private int count;
    private int nextReview = 1;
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

    @Override
    public boolean finished() {
        return count == wanted;
    }

    @Override
    public void setUp() {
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
        if (++count == nextReview) {
            long elapsedNs = Math.max(1, job.max(System.nanoTime() - startNs));
            // Half of what is left at the pace so far, so that a slow start does not end the pass early.
            double affordable = (double) (budgetNs - elapsedNs) * count / (double) elapsedNs;
            wanted = affordable >= 1 ? wanted : count;
            nextReview = count + (int) Math.clamp(affordable / 2, 1, count);
        }
    }

    /** The times of each of this worker's ranks, less the first {@code skipped} if there are more than that. */
    public List<long[]> samplesNs(int skipped) {
        return Arrays.stream(samplesNs)
                .map(samples -> Arrays.copyOfRange(samples, Math.min(skipped, count), count))
                .toList();
    }
}
