package collbench.bench.engine.timing;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.watch.Progress;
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
    private final int skipped;
    private final JvmActivity jvm = new JvmActivity();
    private final long[] maxima = new long[2];
    private long startNs = System.nanoTime();
    private int wanted;
    private int count;
    private int repeats;
    private int slot;

    /** @param skipped {@code -K}: so many more come first, which are left out and do not count against the budget */
    public TailPass(Operation operation, RankGroup group, int slots, int mostSamples, int skipped, long budgetNs) {
        this.skipped = skipped;
        this.operation = operation;
        this.stopwatch = group.communicator().stopwatch();
        this.job = group.job();
        this.progress = group.progress();
        this.slots = slots;
        this.budgetNs = budgetNs;
        this.samplesNs = new long[group.communicator().members().size()][skipped + mostSamples];
        this.wanted = mostSamples == 0 ? 0 : skipped + mostSamples;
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
        if (count <= skipped) {
            startNs = System.nanoTime();
        } else if (maxima[1] + maxima[1] / (count - skipped) > budgetNs) {
            wanted = count;
        }
    }

    /** Operations that were timed again because the JVM disturbed them. */
    public int repeats() {
        return repeats;
    }

    /** The times of each of this worker's ranks. */
    public List<long[]> samplesNs() {
        return Arrays.stream(samplesNs)
                .map(samples -> Arrays.copyOfRange(samples, Math.min(skipped, count), count))
                .toList();
    }
}
