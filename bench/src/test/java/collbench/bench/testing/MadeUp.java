package collbench.bench.testing;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.HistoryLoader;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.RunSummary;
import collbench.bench.results.AtomicFile;
import collbench.bench.results.ResultJson;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.data.ReduceOp;
import collbench.core.result.Batches;
import collbench.core.result.Method;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Results that never ran: 25 sizes from 64 B to 1 GiB of each collective, on two nodes of four GPUs. */
public final class MadeUp {
    public static final int SIZES = 25;
    private static final int RANKS = 8;
    private static final Instant FIRST_NIGHT = Instant.parse("2026-01-01T02:00:00Z");

    private MadeUp() {}

    public static long bytes(int point) {
        return 64L << (point % SIZES);
    }

    /** 50 points, all_reduce and then all_gather, each {@code factor} times its usual time. */
    public static RunResult.Builder night(int night, IntToDoubleFunction factor) {
        RunResult.Builder run = new RunResult.Builder();
        run.startTime = FIRST_NIGHT.plus(night, ChronoUnit.DAYS).toString();
        run.ranks = RANKS;
        run.backend = "nccl";
        run.memory = "cuda";
        run.transport = "IB";
        run.libraries.put("nccl", "2.27.7");
        run.method = new Method(1, 1, 64, 1L << 30, 0, 2, 1, null, 1, 1, 0, 0, 1, 0, false, false);
        for (int rank = 0; rank < RANKS; rank++) {
            run.devices.add(new RankInfo(rank, 0, rank, "node" + (night + rank / 4), rank % 4, "", "Test GPU"));
        }
        for (int point = 0; point < 2 * SIZES; point++) {
            double timeUs = (20 + bytes(point) / 32_570.0) * factor.applyAsDouble(point);
            run.points.add(point(point < SIZES ? "all_reduce" : "all_gather", bytes(point), timeUs));
        }
        return run;
    }

    public static Point point(String collective, long bytes, double timeUs) {
        double algbwGbS = bytes / timeUs / 1e3;
        Collective known = Collectives.named(collective);
        Point.Builder point = new Point.Builder();
        point.collective = collective;
        point.type = "float";
        point.op = known.opLabel(ReduceOp.SUM);
        point.bytes = bytes;
        point.count = bytes / 4;
        point.bytesPerRank = bytes;
        point.timeUs = timeUs;
        point.algbwGbS = algbwGbS;
        point.busbwGbS = algbwGbS * known.busFactor(RANKS);
        point.wrong = 0L;
        return point.build();
    }

    /** With tails, batches and per-rank figures, each given as a multiple of the point's time. Rank 5 lags. */
    public static Point detailed(Point point, double p99, double meanBatch, double max) {
        double timeUs = requireNonNull(point.timeUs());
        List<Double> ranks = IntStream.range(0, RANKS)
                .mapToObj(rank -> timeUs * (rank == 5 ? 1.3 : 1 + rank * 0.003))
                .toList();
        Point.Builder detailed = new Point.Builder(point);
        detailed.p50Us = timeUs;
        detailed.p99Us = p99 * timeUs;
        detailed.maxUs = max * timeUs;
        detailed.batches = new Batches(20, 6, 0, timeUs, timeUs, true, meanBatch * timeUs, meanBatch * timeUs);
        detailed.perRank = new PerRank(ranks, ranks, ranks);
        return detailed.build();
    }

    public static RunSummary asNight(RunResult.Builder run) {
        return HistoryLoader.summary(RunGroup.merge(Path.of("made-up"), List.of(run.build()), List.of())
                .getFirst());
    }

    public static Path save(RunResult.Builder run, Path file) {
        AtomicFile.write(file, out -> ResultJson.write(run.build(), out));
        return file;
    }
}
