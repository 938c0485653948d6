package collbench.bench.sweep;

import collbench.bench.timing.BatchPass;
import collbench.bench.timing.Samples;
import collbench.core.backend.Job;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import collbench.core.result.Batches;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Merges what the workers measured into a point. Every worker calls it together.
 *
 * @param cpuTime {@code -C}
 */
record Figures(Job job, Workload work, String algorithm, boolean cpuTime) {
    private static final int FIGURES_PER_RANK = 3;

    Point point(
            BatchPass pass,
            long operationsPerBatch,
            List<long[]> tailsNs,
            int tailRepeats,
            Optional<Checker.Verdict> verdict,
            Optional<String> note) {
        BatchPass.Contender times = pass.contender(0);
        double batchNsPerUs = 1e3 * (double) operationsPerBatch;
        Samples shown = cpuTime ? times.issuing() : times.job();
        boolean hasInterval = shown.count() >= BatchPass.FEWEST_BATCHES;
        Batches batches = new Batches(
                operationsPerBatch,
                shown.count(),
                pass.repeats() + tailRepeats,
                hasInterval ? (double) shown.lowNs() / batchNsPerUs : null,
                hasInterval ? (double) shown.highNs() / batchNsPerUs : null,
                shown.converged(),
                shown.meanNs() / batchNsPerUs,
                (double) shown.slowestNs() / batchNsPerUs);
        Latencies tail = slowestRanks(tailsNs);
        PerRank perRank = perRank(times.own().medianNs() / batchNsPerUs, tailsNs);
        double timeUs = times.job().medianNs() / batchNsPerUs;
        Collective collective = work.collective();
        return new Point(
                collective.label(),
                algorithm,
                work.type().label(),
                collective.opLabel(work.op()),
                collective.rooted() ? work.root() : -1,
                work.bytes(),
                work.count(),
                work.count() * work.type().bytes(),
                work.inPlace(),
                shown.medianNs() / batchNsPerUs,
                work.algbwGbS(timeUs),
                work.busbwGbS(timeUs),
                verdict.map(Checker.Verdict::wrong).orElse(null),
                tail.percentileUs(50),
                tail.percentileUs(99),
                tail.percentileUs(99.9),
                tail.maxUs(),
                note.orElse(null),
                verdict.flatMap(Checker.Verdict::first).orElse(null),
                batches,
                tail.summary(),
                perRank);
    }

    /** An operation lasts as long as its slowest rank. */
    Latencies slowestRanks(List<long[]> tailsNs) {
        long[] slowestNs = new long[tailsNs.getFirst().length];
        for (long[] ofRank : tailsNs) {
            for (int i = 0; i < slowestNs.length; i++) {
                slowestNs[i] = Math.max(slowestNs[i], ofRank[i]);
            }
        }
        job.allReduce(slowestNs, Job.Fold.MAX);
        return new Latencies(job.member() == 0 ? slowestNs : new long[0]);
    }

    /** A few numbers for each rank, and not its histogram, so that the result of thousands of ranks stays small. */
    PerRank perRank(double ownTimeUs, List<long[]> tailsNs) {
        ByteBuffer mine = ByteBuffer.allocate(tailsNs.size() * FIGURES_PER_RANK * Double.BYTES);
        int samples = tailsNs.getFirst().length;
        for (long[] ofRank : tailsNs) {
            long[] sortedNs = samples == 0 ? new long[1] : ofRank.clone();
            Arrays.sort(sortedNs);
            mine.putDouble(brief(ownTimeUs));
            mine.putDouble(brief((double) sortedNs[(sortedNs.length - 1) / 2] / 1e3));
            mine.putDouble(brief((double) sortedNs[sortedNs.length - 1] / 1e3));
        }
        PerRank all = new PerRank(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (byte[] ofWorker : job.gather(mine.array())) {
            for (DoubleBuffer figures = ByteBuffer.wrap(ofWorker).asDoubleBuffer(); figures.hasRemaining(); ) {
                all.timeUs().add(figures.get());
                all.p50Us().add(figures.get());
                all.maxUs().add(figures.get());
            }
        }
        return new PerRank(all.timeUs(), samples < 2 ? List.of() : all.p50Us(), samples < 1 ? List.of() : all.maxUs());
    }

    private static double brief(double value) {
        return new BigDecimal(value).round(new MathContext(4)).doubleValue();
    }
}
