package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.results.ResultJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.razorvine.pickle.Pickler;

/**
 * One made-up job of four ranks, in each format. It sums 1 KiB twice on all ranks, gathers 400 bytes in pairs that are two
 * apart, and sends 64 bytes that no row stands for.
 */
public final class Traces {
    public static final String CSV = """
            collective,type,bytes,calls,group_size,group_stride
            all_reduce,float,1024,2,4,1
            all_gather,bfloat16,400,1,2,2
            """;

    private Traces() {}

    public static String log() {
        return IntStream.range(0, 4).mapToObj(Traces::log).collect(Collectors.joining());
    }

    static String log(int rank) {
        String sum = call("AllReduce", 256, 7, 0, "0xa0", 4);
        return Stream.of(
                        "ncclCommInitRank comm 0xa0 rank %d nranks 4 cudaDev %d nvmlDev 0 busId 1 commId 0x77 - Init COMPLETE"
                                .formatted(rank, rank),
                        ("ncclCommSplit comm 0xb0 rank %d nranks 2 cudaDev %d nvmlDev 0 busId 1 parent 0xa0 splitCount 1"
                                        + " color %d key 0 - Init COMPLETE")
                                .formatted(rank / 2, rank, rank % 2),
                        sum,
                        call("AllGather", 100, 9, 0, "0xb0", 2),
                        call(rank % 2 == 0 ? "Send" : "Recv", 16, 7, rank ^ 1, "0xa0", 4),
                        sum)
                .map(message -> "node:%d:9 [%d] NCCL INFO %s\n".formatted(100 + rank, rank, message))
                .collect(Collectors.joining());
    }

    static String call(String operation, long count, int type, int root, String comm, int ranks) {
        return "%s: opCount 0 sendbuff 0x1 recvbuff (nil) count %d datatype %d op 0 root %d comm %s [nranks=%d] stream 0x3"
                .formatted(operation, count, type, root, comm, ranks);
    }

    /** Each call has a kernel that repeats it, and a wait. */
    static String profile() {
        String sum = events("allreduce", 256, 256, "Float", "[0, 1, 2, 3]");
        return """
                {"distributedInfo": {"rank": 0, "world_size": 4}, "traceEvents": [
                {"cat": "cpu_op", "name": "aten::mm", "args": {"Input Dims": [[8, 8]]}},
                %s, %s, %s, %s]}
                """.formatted(
                        sum,
                        events("_allgather_base", 100, 200, "BFloat16", "[0, 2]"),
                        events("send", 16, 16, "Float", "[0, 1, 2, 3]"),
                        sum);
    }

    private static String events(String name, int input, int output, String type, String ranks) {
        String event = """
                {"cat": "%s", "name": "%s", "args": {"Collective name": "%s", "In msg nelems": %d, "Out msg nelems": %d,
                 "dtype": "%s", "Rank": 1, "Group size": %d, "Process Group Name": "%s", "Process Group Ranks": "%s"}}""";
        int size = ranks.split(",", -1).length;
        return String.join(
                ",\n",
                event.formatted("cpu_op", "record_param_comms", name, input, output, type, size, size, ranks),
                event.formatted("kernel", "ncclDevKernel", name, input, output, type, size, size, ranks),
                event.formatted("cpu_op", "record_param_comms", "wait", 0, 0, "Byte", 1, size, "[]"));
    }

    static byte[] flightJson() throws IOException {
        return ResultJson.mapper().writeValueAsBytes(flight());
    }

    static byte[] flightPickle() throws IOException {
        return new Pickler().dumps(flight());
    }

    static Map<String, Object> flight() {
        return new TreeMap<>(Map.of(
                "pg_config",
                new TreeMap<>(Map.of(
                        "0", new TreeMap<>(Map.of("desc", "default_pg", "ranks", "[0, 1, 2, 3]")),
                        "1", new TreeMap<>(Map.of("desc", "shards", "ranks", "[0, 2]")))),
                "entries",
                List.of(
                        entry("nccl:all_reduce", "0", 256, 256, "Float"),
                        entry("nccl:_all_gather_base", "1", 100, 200, "BFloat16"),
                        entry("nccl:send 0->1", "0", 16, 16, "Float"),
                        entry("nccl:coalesced", "0", 0, 0, "Float"),
                        entry("nccl:all_reduce", "0", 256, 256, "Float"))));
    }

    static Map<String, Object> entry(String name, String group, int input, int output, String type) {
        return new TreeMap<>(Map.of(
                "profiling_name", name,
                "process_group", List.of(group, ""),
                "input_sizes", List.of(List.of(input)),
                "output_sizes", List.of(List.of(output)),
                "input_dtypes", List.of(type)));
    }

    public static List<byte[]> all() throws IOException {
        return List.of(log().getBytes(UTF_8), profile().getBytes(UTF_8), flightJson(), flightPickle());
    }
}
