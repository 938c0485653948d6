package collbench.bench.results;

import static collbench.bench.results.Logs.collective;
import static collbench.bench.results.Logs.prefixed;
import static collbench.bench.results.Logs.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.testing.MadeUp;
import collbench.bench.text.Words;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.result.PortCounters;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Tail;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Writes what scripts/benchmarks/reading times: LargeInputs FOLDER MEGABYTES NODES NIGHTS */
public final class LargeInputs {
    private static final int RANKS = 1024;
    private static final int RANKS_PER_NODE = 8;
    private static final List<String> COLLECTIVES =
            List.of("all_reduce", "all_gather", "reduce_scatter", "alltoall", "sendrecv");

    private LargeInputs() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        Random random = new Random(1);
        Path nodes = Files.createDirectories(folder.resolve("nodes"));
        Path history = Files.createDirectories(folder.resolve("history"));
        writeDebugLog(folder.resolve("debug.log"), Long.parseLong(arguments[1]) * 1_000_000, random);
        writeUcxLog(folder.resolve("ucx.log"), Long.parseLong(arguments[1]) * 1_000_000, random);
        for (int node = 0; node < Integer.parseInt(arguments[2]); node++) {
            StringBuilder log = new StringBuilder();
            for (String collective : COLLECTIVES) {
                log.append(table(collective, "node" + node, random));
            }
            Files.writeString(nodes.resolve("node" + node + ".log"), log);
        }
        int nights = Integer.parseInt(arguments[3]);
        String rankTimes = random.doubles(RANKS, 20, 30_000)
                .mapToObj(Words::plain)
                .toList()
                .toString()
                .replace(" ", "");
        for (int night = 0; night <= nights; night++) {
            ByteArrayOutputStream json = new ByteArrayOutputStream();
            ResultJson.write(night(night, random), json);
            // Writing every rank's times anew would take far longer than reading them.
            Files.writeString(
                    night < nights ? history.resolve(night + ".json") : folder.resolve("tonight.json"),
                    json.toString(UTF_8).replace("[0.125]", rankTimes));
        }
    }

    /** As with NCCL_DEBUG_SUBSYS=INIT,COLL under mpirun's --tag-output, with the messages in the middle of each row. */
    private static void writeDebugLog(Path file, long bytes, Random random) throws IOException {
        String[] pieces =
                prefixed("[1,0]<stdout>:", table("all_reduce", "node0", random)).split("(?<=-1)(?=  )", -1);
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int piece = 0; piece < pieces.length - 1; piece++) {
                out.write(pieces[piece] + "node0:4000:4000 [0] NCCL INFO Using network IB\n");
                for (long written = 0; written < bytes / (pieces.length - 1); ) {
                    int rank = random.nextInt(RANKS_PER_NODE);
                    String line =
                            "[1," + rank + "]<stdout>:node0:400" + rank + ":400" + rank + " [" + rank + "] NCCL INFO "
                                    + (random.nextInt(4) == 0
                                            ? "AllReduce: opCount " + Long.toHexString(written)
                                                    + " sendbuff 0x7f2a40000000 recvbuff 0x7f2a80000000 count 262144 datatype 7 op 0 root 0 comm 0x55d0c8a0 [nranks=8] stream 0x55d0c9b0\n"
                                            : "Channel " + random.nextInt(32) + "/0 : " + rank + "[" + rank
                                                    + "] -> 0[0] via P2P/CUMEM\n");
                    out.write(line);
                    written += line.length();
                }
                out.write("[1,0]<stdout>:");
            }
            out.write(pieces[pieces.length - 1]);
        }
    }

    /** As with UCX_LOG_LEVEL=debug, with the messages in the middle of each row. */
    private static void writeUcxLog(Path file, long bytes, Random random) throws IOException {
        String[] pieces = table("all_reduce", "node0", random).split("(?<=-1)(?=  )", -1);
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int piece = 0; piece < pieces.length - 1; piece++) {
                out.write(pieces[piece]);
                for (long written = 0; written < bytes / (pieces.length - 1); ) {
                    String line = "[1700000000." + random.nextInt(100_000, 1_000_000) + "] [node0:400"
                            + random.nextInt(RANKS_PER_NODE) + " :0]         ucp_ep.c:" + random.nextInt(2000)
                            + " UCX  DEBUG ep 0x" + Long.toHexString(written) + ": lane 2 is ready\n";
                    out.write(line);
                    written += line.length();
                }
            }
            out.write(pieces[pieces.length - 1]);
        }
    }

    private static String table(String collective, String host, Random random) {
        StringBuilder log = new StringBuilder(
                text("current.log").replaceAll("(?s)#  Rank.*", "").replace("all_reduce", collective));
        for (int rank = 0; rank < RANKS_PER_NODE; rank++) {
            log.append(
                    "#  Rank  %1$d Group  0 Pid   400%1$d on %2$10s device  %1$d [0000:%1$db:00] NVIDIA H100 80GB HBM3\n"
                            .formatted(rank, host));
        }
        log.append(text("current.log").replaceAll("(?s).*Test GPU\n|(?<=\n) +1024 .*", ""));
        for (long bytes = 32 << 20; bytes <= 16L << 30; bytes *= 2) {
            log.append(String.format(Locale.ROOT, "%12d  %12d     float     sum      -1", bytes, bytes / 4));
            for (int half = 0; half < 2; half++) {
                Point point = MadeUp.point(collective, bytes, (40 + bytes / 250e3) * random.nextGaussian(1, 0.01));
                log.append(String.format(
                        Locale.ROOT,
                        "  %7.1f  %6.2f  %6.2f       0",
                        point.timeUs(),
                        point.algbwGbS(),
                        point.busbwGbS()));
            }
            log.append('\n');
        }
        return log + "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 400\n#\n# Collective test concluded: "
                + collective + "_perf\n\n";
    }

    /** Two collectives at 25 sizes, in both placements. */
    private static RunResult night(int night, Random random) {
        RunResult.Builder run = MadeUp.night(night, _ -> random.nextGaussian(1, 0.02));
        run.ranks = RANKS;
        run.devices.clear();
        for (int rank = 0; rank < RANKS; rank++) {
            String host = "node" + rank / RANKS_PER_NODE;
            int device = rank % RANKS_PER_NODE;
            run.devices.add(new RankInfo(
                    rank, 0, 4000 + rank, host, device, "0000:" + device + "b:00", "NVIDIA H100 80GB HBM3"));
            run.portCounters.add(new PortCounters(
                    host, "mlx5_" + device, 1, Map.of("port_xmit_wait", random.nextLong(1_000_000)), List.of()));
        }
        List<Point> points = List.copyOf(run.points);
        run.points.clear();
        for (Point point : points) {
            for (boolean inPlace : new boolean[] {false, true}) {
                Point.Builder full = new Point.Builder(MadeUp.detailed(point, 1.5, 1.02, 3));
                full.inPlace = inPlace;
                full.tail = new Tail(1000, 1, 2, 0.5, "HISTFAAA".repeat(80));
                full.perRank = new PerRank(List.of(0.125), List.of(0.125), List.of(0.125));
                run.points.add(full.build());
            }
        }
        return run.build();
    }
}
