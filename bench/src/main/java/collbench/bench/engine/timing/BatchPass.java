package collbench.bench.engine.timing;

import collbench.core.backend.Job;
import collbench.core.backend.Job.Fold;
import java.util.List;

/** Runs batches until their median is known. With several contenders it takes them in turn, so all meet the same noise. */
public final class BatchPass implements Pass {
    public static final int FEWEST_BATCHES = 6;

    /** {@code -a 0}. */
    public static final int OF_FIRST_RANK = 0;

    /**
     * When to stop: never before {@code fewest} batches of each contender, always at {@code most}, and between them when
     * the budget is spent or, if {@code untilConverged}, the first contender's median is known to 2%.
     */
    public record Limits(int fewest, int most, long budgetNs, boolean untilConverged) {
        public static final Limits ONE_BATCH = new Limits(1, 1, 0, false);

        /** A batch and its bookkeeping rarely take less than this, so the budget, not the count, is the limit. */
        private static final long SHORTEST_BATCH_NS = 50_000;

        public static Limits adaptive(long budgetNs) {
            return new Limits(
                    FEWEST_BATCHES, Math.clamp(budgetNs / SHORTEST_BATCH_NS, FEWEST_BATCHES, 100_000), budgetNs, true);
        }

        public int mostInvocations(int contenders) {
            return most * contenders + JvmActivity.MOST_REPEATS;
        }
    }

    /** A batch and its times: combined over the job, the same for issuing alone, and this worker's own. */
    public record Contender(Batch batch, Samples job, Samples issuing, Samples own) {}

    private final Job job;
    private final int average;
    private final Limits limits;
    private final Contender[] contenders;
    private final JvmActivity jvm = new JvmActivity();
    private final long[] maxima = new long[4];
    private final long[] sums = new long[2];
    private final long startNs = System.nanoTime();
    private int accepted;
    private int repeats;
    private boolean finished;
    private Contender current;

    private long batchNs;

    /** @param average {@code -a} */
    public BatchPass(Job job, int average, Limits limits, List<Batch> batches) {
        this.job = job;
        this.average = average;
        this.limits = limits;
        this.contenders = batches.stream()
                .map(batch -> new Contender(
                        batch, new Samples(limits.most), new Samples(limits.most), new Samples(limits.most)))
                .toArray(Contender[]::new);
        this.current = contenders[0];
    }

    @Override
    public boolean finished() {
        return finished;
    }

    @Override
    public void setUp() {
        // Every other round runs backwards, so that no contender always follows the same one.
        int turn = accepted % contenders.length;
        current = contenders[accepted / contenders.length % 2 == 0 ? turn : contenders.length - 1 - turn];
        jvm.begin();
        job.barrier();
    }

    @Override
    public void invoke() {
        batchNs = current.batch.runNs();
    }

    @Override
    public void tearDown() {
        long issueNs = current.batch.issueNs();
        maxima[0] = jvm.disturbed(batchNs) ? 1 : 0;
        maxima[1] = System.nanoTime() - startNs;
        maxima[2] = forMaximum(batchNs);
        maxima[3] = forMaximum(issueNs);
        job.allReduce(maxima, Fold.MAX);
        if (maxima[0] == 1 && repeats < JvmActivity.MOST_REPEATS) {
            repeats++;
            return;
        }
        if (average == 1) {
            sums[0] = batchNs;
            sums[1] = issueNs;
            job.allReduce(sums, Fold.SUM);
        }
        current.job.add(average == 1 ? sums[0] / job.size() : Math.abs(maxima[2]));
        current.issuing.add(average == 1 ? sums[1] / job.size() : Math.abs(maxima[3]));
        current.own.add(batchNs);
        int rounds = ++accepted / contenders.length;
        // Every worker has the same integers here, and so comes to the same decision.
        boolean enough = maxima[1] >= limits.budgetNs || (limits.untilConverged && contenders[0].job.converged());
        finished = accepted % contenders.length == 0 && (rounds == limits.most || (rounds >= limits.fewest && enough));
    }

    public Contender contender(int index) {
        return contenders[index];
    }

    /** Batches that were run again because the JVM disturbed them. */
    public int repeats() {
        return repeats;
    }

    private long forMaximum(long nanoseconds) {
        return switch (average) {
            case OF_FIRST_RANK -> job.member() == 0 ? nanoseconds : 0;
            case 2 -> -nanoseconds;
            default -> nanoseconds;
        };
    }
}
