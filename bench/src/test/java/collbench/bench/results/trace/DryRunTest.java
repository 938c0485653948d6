package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.InProcess;
import collbench.bench.testing.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every reader of workloads, through {@code replay --dry-run}. */
class DryRunTest {
    private static final String HEADER = "collective,type,bytes,calls,group_size,group_stride\n";

    @TempDir
    Path folder;

    static List<byte[]> traces() throws IOException {
        return Traces.all();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("traces")
    void everyFormatGivesTheSameRowsAndSaysWhatItLeftOut(byte[] trace) throws IOException {
        for (byte[] bytes : List.of(trace, gzip(trace))) {
            Outcome outcome = dryRun(bytes).exits(0);

            assertThat(outcome.out()).isEqualTo(Traces.CSV);
            assertThat(outcome.err())
                    .contains(
                            "81.5%  all_reduce in groups of 4, 2 calls",
                            "Left out (2.5% of the bytes): send in groups of 4")
                    .doesNotContain("warning", "Assumed");
        }
    }

    @Test
    void aFolderHoldsTheRanksInAnyOrderAndOneRankAloneSaysWhatItAssumes() throws IOException {
        Path logs = Files.createDirectory(folder.resolve("logs"));
        for (int rank = 0; rank < 4; rank++) {
            Files.writeString(
                    logs.resolve("nccl." + (9 - rank)), Traces.log(rank).replace("\n", "\r\n"));
        }

        assertThat(InProcess.bench("replay", "--dry-run", logs).exits(0).out()).isEqualTo(Traces.CSV);
        assertThat(dryRun(Traces.log(0)).exits(0).err()).contains("Assumed: the ranks in a group of 2 are neighbours");
    }

    @Test
    void sendsAndReceivesBecomeAnAllToAllOrARingUnlessTheyAreTooUneven() throws IOException {
        String log = exchange(10, 10, 10, 10) + exchange(100, 1, 1, 1) + line("Send", 8, 1) + line("Recv", 8, 3);

        Outcome outcome = dryRun(Traces.log(0).lines().findFirst().orElseThrow() + "\n" + log)
                .exits(0);

        assertThat(outcome.out()).isEqualTo(HEADER + "alltoall,float,160,1,4,1\nsendrecv,float,32,1,4,1\n");
        assertThat(outcome.err()).contains("uneven alltoall in groups of 4, 1 call, 412 B");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("traces")
    void aTraceThatIsCutShortGivesWhatItHoldsWithAWarning(byte[] trace) throws IOException {
        Outcome outcome = dryRun(Arrays.copyOf(trace, trace.length - 30)).exits(0);

        assertThat(outcome.out()).contains("all_gather,bfloat16,400,1,2,");
        assertThat(outcome.err()).contains("cut short");
    }

    @Test
    void callsThatATraceHidesOrDisguisesAreWarnedOf() throws IOException {
        String annotations = """
        "traceEvents": [{"cat": "user_annotation", "name": "nccl:all_gather_into_tensor_coalesced"},
        {"cat": "user_annotation", "name": "nccl:_broadcast_oop"},""";

        assertThat(dryRun(Traces.profile().replace("\"traceEvents\": [", annotations))
                        .exits(0)
                        .err())
                .contains("1 coalesced call", "unequal blocks");
        assertThat(dryRun(Traces.log() + "node:100:9 [0] NCCL INFO RCCL DIRECT ALLGATHER count = 1, msgSize = 4\n")
                        .exits(0)
                        .err())
                .contains("may read as alltoall");
    }

    @Test
    void aPickleThatNamesAClassIsRefused() throws IOException {
        Path made = folder.resolve("made");
        byte[] pickle = ("\u0080\u0002cos\nmkdir\n(S'" + made + "'\ntR.").getBytes(StandardCharsets.ISO_8859_1);

        dryRun(pickle).isRefused(2, "nothing in it was run");
        assertThat(made).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "node:1:1 [0] NCCL INFO Using network IB\n", "{\"traceEvents\": []}"})
    void aTraceWithNoCallsSaysHowToRecordOne(String text) throws IOException {
        dryRun(text).isRefused(2, "NCCL_DEBUG_SUBSYS=INIT,COLL");
    }

    @ParameterizedTest
    @ValueSource(strings = {Traces.CSV, """
                \uFEFFCollective;Type;Bytes;Calls;Group_Size;Group_Stride\r
                ;;;;;\r
                AllReduce;FP32;1K;2;4;\r
                \r
                ALL_GATHER;bf16;400;1;2;2\r
                """, """
                # by hand
                calls,collective,bytes,type,groupstride,Group Size,remark
                1,all_reduce,1024,float,,4,"a, b"
                1,all_gather,400,bfloat16,2,2
                1,all_reduce,1 KiB,float,1,4"""})
    void aCsvAsPeopleSaveItReadsAsACleanOne(String text) throws IOException {
        assertThat(dryRun(text).exits(0).out()).isEqualTo(Traces.CSV);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            all_redoce,float,8,1       | all_reduce
            all_reduce,flaot,8,1       | float
            all_reduce,float,6,1       | whole elements
            all_reduce,float,8,-1      | must be at least 0
            all_reduce,float,8         | calls is empty
            all_reduce,float,8,1,1     | must be at least 2
            all_reduce,float,8,1,,2    | needs a group_size
            all_reduce,float,1.024K,1  | write the exact number of bytes
            all_reduce,float,2.003 MiB,1 | write the exact number of bytes
            all_reduce,float,"1,024K",1 | write the exact number of bytes
            all_reduce,float,lots,1    | write it as 4096, 64K or 25M
            all_reduce,float,4,096,2   | calls '096' has a leading zero
            all_reduce,float,1,024,2   | thousands separator
            all_reduce,float,64,1,002  | group_size '002' has a leading zero
            all_reduce,float,-4,1      | must be more than 0
            all_reduce,float,0,1       | must be more than 0
            all_reduce,float,99999999999999999999,1 | is too large
            all_reduce,float,8,99999999999999999999 | is too large
            all_reduce,float,"64K,4    | a quote is not closed
            """)
    void aBadRowIsRefusedWithItsLine(String row, String cause) throws IOException {
        dryRun(HEADER + "broadcast,int8,1,1\n" + row).isRefused(2, "line 3", cause);
    }

    @Test
    void tracesOfTwoKindsAreNotAddedUp() throws IOException {
        InProcess.bench(
                        "replay",
                        "--dry-run",
                        Files.writeString(folder.resolve("log"), Traces.log()),
                        Files.writeString(folder.resolve("profile"), Traces.profile()))
                .isRefused(2, "give files of one kind");
    }

    /** The figures are those of the model that each file describes. */
    @ParameterizedTest
    @CsvSource({
        "data-parallel, 1414004740",
        "sharded-data-parallel, 2017984520",
        "tensor-parallel, 1644265472",
        "mixture-of-experts, 3829923840"
    })
    void anExampleHasItsModelsBytes(String name, long bytes) {
        assertThat(WorkloadFiles.read(List.of(Path.of("example:" + name))).totalBytes())
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            all_reduce,float,64K,4                             | trace: the header is missing
            op,type,bytes,calls/all_reduce,float,8,1           | trace: the header lacks the column collective
            collective,bytes,calls/all_reduce,8,1              | trace: the header lacks the column type
            collective type bytes calls/all_reduce float 8 1   | trace: the header has no commas
            collective,type,bytes,calls,note/reduce,int8,1,1,"a/reduce,int8,2,1,b" | line 2, a quote is not closed
            """)
    void aCsvThatCannotBeReadLeadsWithItsFault(String lines, String cause) throws IOException {
        assertThat(dryRun(lines.replace('/', '\n')).isRefused(2, cause).err()).doesNotContain("To record");
    }

    @Test
    void aTraceWithEveryCallLeftOutIsRefused() throws IOException {
        Outcome outcome = dryRun(line("Send", 8, 1)).isRefused(2, "nothing can be replayed");

        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("Left out (100.0% of the bytes)");
    }

    @Test
    void theCsvKeepsTheTracesGroupSizeAndIsToldHowToScale() throws IOException {
        Outcome outcome = dryRun(line("AllReduce", 8, 0)).exits(0);

        assertThat(outcome.out()).isEqualTo(HEADER + "all_reduce,float,32,1,4,1\n");
        assertThat(outcome.err()).contains("To run the rows on all ranks", "cut -d, -f1-4");
        assertThat(dryRun(Traces.log()).err())
                .contains("To run those rows on all ranks")
                .doesNotContain("cut -d");
        assertThat(dryRun(Traces.CSV).err()).doesNotContain("To run");
    }

    @Test
    void anExampleShowsItsArithmeticBesideAPlainCsv() {
        Outcome outcome =
                InProcess.bench("replay", "--dry-run", "example:data-parallel").exits(0);

        assertThat(outcome.out()).startsWith(HEADER).doesNotContain("#");
        assertThat(outcome.err()).contains("= 353501184 weights");
    }

    private static String exchange(int... counts) {
        return IntStream.range(0, counts.length)
                .mapToObj(peer -> line("Send", counts[peer], peer) + line("Recv", counts[peer], peer))
                .collect(Collectors.joining());
    }

    private static String line(String operation, int count, int peer) {
        return "node:100:9 [0] NCCL INFO " + Traces.call(operation, count, 7, peer, "0xa0", 4) + "\n";
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    private Outcome dryRun(String text) throws IOException {
        return dryRun(text.getBytes(UTF_8));
    }

    private Outcome dryRun(byte[] bytes) throws IOException {
        return InProcess.bench("replay", "--dry-run", Files.write(folder.resolve("trace"), bytes));
    }
}
