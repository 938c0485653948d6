package collbench.bench.results;

import collbench.core.result.Batches;
import collbench.core.result.Method;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Tail;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Results for the writers' tests. */
public final class Samples {
    private Samples() {}

    public static Method method(boolean cpuTime) {
        return new Method(1, 1, 8, 16, 1 << 20, 2, 1, 20, 1, 1, 0, 0, 1, 0, cpuTime, false);
    }

    /** A two-rank run with no points. */
    public static RunResult.Builder run() {
        RunResult.Builder run = new RunResult.Builder();
        run.toolVersion = "0.1.0";
        run.startTime = "2026-03-01T10:00:00Z";
        run.endTime = "2026-03-01T10:00:05Z";
        run.arguments.addAll(List.of("-b", "8"));
        run.ranks = 2;
        run.groupRanks = 2;
        run.backend = "nccl";
        run.memory = "cuda";
        run.transport = "ib";
        run.method = method(false);
        run.libraries.put("nccl", "2.28.3");
        run.settings.put("NCCL_IB_HCA", "mlx5");
        run.devices.add(new RankInfo(0, 0, 4242, "node1", 0, "0000:1b:00", "NVIDIA H100"));
        run.devices.add(new RankInfo(1, 0, 4243, "node1", 1, "0000:43:00", "NVIDIA H100"));
        return run;
    }

    /** That run, with two rows of each collective. */
    public static RunResult.Builder run(String... collectives) {
        RunResult.Builder run = run();
        for (String collective : collectives) {
            for (long bytes : new long[] {8, 16}) {
                run.points.add(point(collective, bytes, false, 12.5, 2.0, 0L));
                run.points.add(point(collective, bytes, true, 10.0, 3.0, 0L));
            }
        }
        return run;
    }

    public static Point point(
            String collective, long bytes, boolean inPlace, double timeUs, double busbwGbS, @Nullable Long wrong) {
        Point.Builder point = new Point.Builder();
        point.collective = collective;
        point.type = "float";
        point.op = "sum";
        point.bytes = bytes;
        point.count = bytes / 4;
        point.bytesPerRank = bytes;
        point.inPlace = inPlace;
        point.timeUs = timeUs;
        point.algbwGbS = busbwGbS / 2;
        point.busbwGbS = busbwGbS;
        point.wrong = wrong;
        point.p50Us = 11.0;
        point.p99Us = 14.0;
        point.maxUs = 20.0;
        point.batches = new Batches(20, 1, 0, null, null, false, timeUs, timeUs);
        point.tail = new Tail(100, 9.0, 10.0, 0.5, histogram(bytes));
        point.perRank = new PerRank(List.of(12.25, 12.75), List.of(10.5, 11.0), List.of(19.0, 20.0));
        return point.build();
    }

    private static String histogram(long nanos) {
        Histogram histogram = new Histogram(3);
        histogram.recordValueWithCount(nanos, 100);
        ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
        int length = histogram.encodeIntoCompressedByteBuffer(buffer);
        return Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length));
    }
}
