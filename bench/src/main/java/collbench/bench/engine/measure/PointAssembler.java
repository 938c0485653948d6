package collbench.bench.engine.measure;

import collbench.bench.engine.Records;
import collbench.bench.engine.timing.BatchPass;
import collbench.bench.engine.timing.Samples;
import collbench.core.backend.Job;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import collbench.core.result.Batches;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Merges what the workers measured into a point. Every worker calls it together.
 *
 * @param cpuTime {@code -C}
 */
public record PointAssembler(Job job, Workload work, String algorithm, boolean cpuTime) {
    private record RankTimes(double timeUs, double p50Us, double maxUs) {}

    Point point(
            BatchPass pass,
            long operationsPerBatch,
            List<long[]> tailsNs,
            int tailRepeats,
            Optional<Checker.Validation> validation,
            Optional<String> note) {
        BatchPass.Contender times = pass.contender(0);
        boolean roundTrip = work.collective().isRoundTrip();
        double batchNsPerUs = batchNsPerUs(work, operationsPerBatch);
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
        Latencies tail = slowestRanks(roundTrip ? oneWay(tailsNs) : tailsNs);
        double timeUs = times.job().medianNs() / batchNsPerUs;
        Point.Builder point = new Point.Builder(ofTimeAlone(work, algorithm, timeUs));
        point.timeUs = shown.medianNs() / batchNsPerUs;
        point.wrong = validation.map(Checker.Validation::wrong).orElse(null);
        tail.describe(point);
        point.note = note.orElse(null);
        point.firstWrong = validation.flatMap(Checker.Validation::first).orElse(null);
        point.batches = batches;
        // Beside the idle ranks, the two of a round trip would look slow.
        point.perRank = roundTrip ? null : perRank(times.own().medianNs() / batchNsPerUs, tailsNs);
        return point.build();
    }

    /** For a time with no tails and no check behind it. */
    public static Point ofTimeAlone(Workload work, String algorithm, double timeUs) {
        Collective collective = work.collective();
        Point.Builder point = new Point.Builder();
        point.collective = collective.label();
        point.algorithm = algorithm;
        point.type = work.type().label();
        point.op = collective.opLabel(work.op());
        point.root = collective.rooted() ? work.root() : -1;
        point.bytes = work.bytes();
        point.count = work.count();
        point.bytesPerRank = work.count() * work.type().bytes();
        point.inPlace = work.inPlace();
        point.timeUs = timeUs;
        point.algbwGbS = work.algbwGbS(timeUs);
        point.busbwGbS = work.busbwGbS(timeUs);
        return point.build();
    }

    /** What a batch's nanoseconds are divided by to give the time of one operation, or of half a round trip. */
    public static double batchNsPerUs(Workload work, long operations) {
        return (work.collective().isRoundTrip() ? 2e3 : 1e3) * (double) operations;
    }

    /** The answering rank's clock may start before the message was sent, so only the first rank's counts. */
    private List<long[]> oneWay(List<long[]> roundTripsNs) {
        return List.of(Arrays.stream(roundTripsNs.getFirst())
                .map(ns -> job.member() == 0 ? ns / 2 : 0)
                .toArray());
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
        List<RankTimes> mine = new ArrayList<>();
        int samples = tailsNs.getFirst().length;
        for (long[] ofRank : tailsNs) {
            long[] sortedNs = samples == 0 ? new long[1] : ofRank.clone();
            Arrays.sort(sortedNs);
            mine.add(new RankTimes(
                    brief(ownTimeUs),
                    brief((double) sortedNs[(sortedNs.length - 1) / 2] / 1e3),
                    brief((double) sortedNs[sortedNs.length - 1] / 1e3)));
        }
        List<RankTimes> all = Records.gatherAll(job, mine);
        return new PerRank(
                all.stream().map(RankTimes::timeUs).toList(),
                samples < 2 ? List.of() : all.stream().map(RankTimes::p50Us).toList(),
                samples < 1 ? List.of() : all.stream().map(RankTimes::maxUs).toList());
    }

    private static double brief(double value) {
        return new BigDecimal(value).round(new MathContext(4)).doubleValue();
    }
}
