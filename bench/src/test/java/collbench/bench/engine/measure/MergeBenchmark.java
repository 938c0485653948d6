package collbench.bench.engine.measure;

import collbench.bench.engine.timing.BatchPass;
import collbench.bench.report.OutputFiles;
import collbench.core.backend.Job;
import collbench.core.collective.AllReduce;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.job.SingleProcess;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A benchmark, not a test: what rank 0 does to merge and save the results of 4,096 ranks at 50 points. */
public final class MergeBenchmark {
    private static final int RANKS = 4096;
    private static final int POINTS = 50;

    private MergeBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        Iterator<List<byte[]>> gathered = Stream.generate(() -> Stream.generate(() -> figuresOfARank(random))
                        .limit(RANKS)
                        .toList())
                .limit(POINTS)
                .toList()
                .iterator();
        // Only the gathered data is simulated; the other ranks take no part in the rest.
        Job alone = new SingleProcess();
        Job job = (Job) Proxy.newProxyInstance(
                Job.class.getClassLoader(),
                new Class<?>[] {Job.class},
                (_, method, values) ->
                        method.getName().equals("gather") ? gathered.next() : method.invoke(alone, values));
        BatchPass pass = new BatchPass(alone, 1, BatchPass.Limits.ONE_BATCH, Collections.singletonList(null));
        pass.contender(0).job().add(1000);
        pass.contender(0).own().add(1000);
        Path file = Files.createTempFile("collbench", ".json");

        long startNs = System.nanoTime();
        RunResult.Builder run = new RunResult.Builder();
        IntStream.range(0, RANKS)
                .forEach(rank -> run.devices.add(new RankInfo(
                        rank, 0, 100_000 + rank, "node" + rank / 8, rank % 8, "0000:1b:00", "NVIDIA H100 80GB HBM3")));
        for (int point = 0; point < POINTS; point++) {
            Workload work = new Workload(
                    new AllReduce(), DataType.FLOAT, ReduceOp.SUM, 0, 2L << (point / 2), RANKS, point % 2 == 1);
            run.points.add(new PointAssembler(job, work, "library", false)
                    .point(
                            pass,
                            20,
                            List.of(random.longs(1000, 10_000, 900_000).toArray()),
                            0,
                            Optional.empty(),
                            Optional.empty()));
        }
        OutputFiles.of(List.of(file), Optional.empty()).save(run.build());
        System.out.printf(
                Locale.ROOT,
                "%.2f s, %.2f MB%n",
                (double) (System.nanoTime() - startNs) / 1e9,
                (double) Files.size(file) / 1e6);
        Files.delete(file);
    }

    /** Three figures of four digits each. */
    private static byte[] figuresOfARank(SplittableRandom random) {
        ByteBuffer figures = ByteBuffer.allocate(3 * Double.BYTES);
        random.ints(3, 1000, 10_000).forEach(digits -> figures.putDouble(digits / 100.0));
        return figures.array();
    }
}
