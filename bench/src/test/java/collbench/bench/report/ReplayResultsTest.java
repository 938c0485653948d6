package collbench.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import collbench.bench.results.Hints;
import collbench.bench.results.HistogramLog;
import collbench.bench.results.ResultFiles;
import collbench.bench.results.ResultJson;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.Groups;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.Replay;
import collbench.core.result.RunResult;
import collbench.core.result.Tail;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replays through {@code check}, {@code compare} and {@code report}; and workloads that are estimated from sweeps. */
class ReplayResultsTest {
    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @Test
    void compareSaysWhereTheSlowerSideLosesItsTime() {
        List<Object> words = groups(3);

        assertThat(text("compare", words))
                .startsWith("One pass takes 3")
                .containsPattern(
                        "b is \\d+% slower than a, and loses most in all_gather in groups of 2, 4 apart: (19|20)");
        words.addAll(List.of("--output", folder.resolve("page.html")));
        text("report", words);
        assertThat(folder.resolve("page.html")).content().contains("loses most in all_gather in groups of 2, 4 apart");
    }

    @Test
    void andNamesNoCauseForNoise() {
        assertThat(text("compare", groups(1)))
                .contains("could explain the difference")
                .doesNotContain("loses most");
    }

    @Test
    void checkJudgesEachGroupingApartAndRetestsTheWholeWorkload() {
        Path history = folder.resolve("history");
        for (int night = 0; night < 8; night++) {
            InProcess.bench("check", save(replay(night, 1, "one"), "night"), "--history", history, "--record");
        }
        InProcess.bench("check", save(replay(8, 1, "one"), "night"), "--history", history)
                .exits(0);
        InProcess.bench("check", save(replay(8, 3, "other"), "night"), "--history", history)
                .exits(5);
        Path slow = save(replay(8, 3, "one"), "night");

        assertThat(InProcess.bench("check", slow, "--history", history).exits(1).out())
                .contains("in groups of 2, 4 apart", "workload_pass");
        InProcess.bench("check", slow, "--history", history, "--next-retest", folder.resolve("options"))
                .exits(5);
        assertThat(folder.resolve("options")).content().startsWith("--retest-of ");
    }

    @Test
    void anExportAsCsvKeepsTheRowsAndThePass() throws IOException {
        RunResult.Builder run = replay(0, 1, "one");
        Path csv = folder.resolve("run.csv");
        Files.writeString(
                csv, InProcess.bench("export", save(run, "run")).exits(0).out());

        RunResult again = ResultFiles.read(csv, Hints.NONE).getFirst();
        assertThat(again.passTimeUs()).isEqualTo(run.passTimeUs);
        assertThat(again.points())
                .extracting(Point::calls, Point::groups)
                .containsExactly(tuple(10L, null), tuple(10L, new Groups(2, 4)), tuple(10L, new Groups(2, 1)));
    }

    /** A made-up sweep takes 20 us and 1 us for every 32,570 bytes. */
    @Test
    void anEstimateLiesOnTheSweepsLine() throws IOException {
        Outcome outcome = estimate("all_reduce,bfloat16,3257000,10,8\nall_gather,float,65140,5", "json")
                .exits(0);

        assertThat(ResultJson.mapper()
                        .readTree(outcome.out())
                        .at("/estimates/0/estimated_pass_time_us")
                        .asDouble())
                .isCloseTo(10 * 120 + 5 * 22, within(1e-6));
        assertThat(outcome.out()).contains("all_reduce of bfloat16 takes as long as that of the sweep's float");
        assertThat(estimate("all_gather,float,65140,5", "text").exits(0).out())
                .startsWith("Estimate: ")
                .contains("110 us");
        assertThat(estimate("all_gather,float,65140,5", "csv").exits(0).out())
                .contains(",all_gather,float,65140,5,,,2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            all_reduce,float,2G,1    | beyond the sweep's 64 B to 1 GiB
            all_reduce,float,4,1     | beyond the sweep's 64 B to 1 GiB
            all_reduce,float,1K,1,4  | its sweeps of that have 8 ranks
            alltoall,float,1K,1      | no sound sweep of alltoall
            """)
    void noEstimateReachesBeyondTheSweeps(String row, String cause) throws IOException {
        estimate(row, "text").isRefused(2, cause);
    }

    /** The small row has the worst ratio, but costs little. */
    @Test
    void checkNamesTheRowThatLostMostAndLocatesAtItsSize() {
        Path history = folder.resolve("history");
        for (int night = 0; night < 8; night++) {
            InProcess.bench("check", save(twoRows(night, 1, 1), "night"), "--history", history, "--record");
        }

        String out = InProcess.bench(
                        "check",
                        save(twoRows(8, 9, 2), "night"),
                        "--history",
                        history,
                        "--retest",
                        save(twoRows(8, 9, 2), "first"),
                        "--retest",
                        save(twoRows(8, 9, 2), "second"))
                .exits(1)
                .out();

        assertThat(out)
                .containsPattern(
                        "^regression: .*; a pass loses most in all_gather of float at 1 MiB on all ranks: (9|10)[.\\d]* ms")
                .containsPattern("workload_pass, [^(]* slower \\(from [.\\d]+ ms to")
                .contains("locate -b 1M -e 1M", "2 retests measured the whole workload again");
    }

    @Test
    void differentWorkloadsAreTheFirstThingSaid() {
        List<Object> words = new ArrayList<>(List.of(
                "--group", "a=" + save(replay(0, 1, "one"), "a"), "--group", "b=" + save(replay(1, 99, "other"), "b")));
        String lead =
                "The workloads differ, so their passes cannot be compared: a replayed trace (one); b replayed trace (other)";

        assertThat(text("compare", words)).startsWith(lead).doesNotContain("in workload_pass");
        assertThat(page(words)).content().contains("<h1>" + lead);
        words.set(3, "b=" + save(replay(1, 1, "other"), "b"));
        words.addAll(List.of("--format", "json"));
        assertThat(text("compare", words)).contains("cannot_tell", lead).doesNotContain("runs_needed");
    }

    @Test
    void replaysLeadWithThePassAndHaveNoLatencyOrPeak() {
        String[] ofSweeps = {"small-message latency", "not measured", "peak bus bandwidth", "30 MiB"};

        assertThat(text("compare", groups(3))).contains("The whole pass").doesNotContain(ofSweeps);
        assertThat(page(groups(3))).content().contains("<h1>One pass takes 3").doesNotContain(ofSweeps);
        assertThat(page(List.of(save(replay(0, 1, "one"), "run"))))
                .content()
                .contains("<h1>One pass takes 3")
                .doesNotContain(ofSweeps);
    }

    @Test
    void replaysOwnTableIsRefusedWithTheWayOn() throws IOException {
        RunResult run = replay(0, 1, "one").build();
        Markdown markdown = new Markdown();
        ReplayTables.write(run, markdown);
        for (String table : List.of(new ReplayTables(run).brief(), markdown.toString())) {
            Path log = Files.writeString(folder.resolve("replay.log"), table);

            InProcess.bench("compare", log, log).isRefused(2, "the table that replay prints", "--output FILE.json");
        }
    }

    @Test
    void aHistogramsTagHasItsGroups() throws IOException {
        Histogram histogram = new Histogram(2);
        histogram.recordValue(1);
        ByteBuffer encoded = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
        int length = histogram.encodeIntoCompressedByteBuffer(encoded);
        RunResult.Builder run = replay(0, 1, "one");
        Tail tail = new Tail(1, 1, 1, 0, Base64.getEncoder().encodeToString(Arrays.copyOf(encoded.array(), length)));
        run.points.replaceAll(point -> {
            Point.Builder row = new Point.Builder(point);
            row.tail = tail;
            return row.build();
        });
        ByteArrayOutputStream log = new ByteArrayOutputStream();

        HistogramLog.write(run.build(), log);

        assertThat(log.toString(UTF_8)).contains("/out_of_place,", "/out_of_place/2/4,", "/out_of_place/2/1,");
    }

    @Test
    void anEstimateWarnsOfOtherRankCountsAndOfMixedSweeps() throws IOException {
        Path csv = Files.writeString(folder.resolve("w.csv"), "collective,type,bytes,calls\nall_gather,float,1M,1");
        RunResult.Builder rdma = MadeUp.night(0, _ -> 1);
        rdma.network = Network.RDMA;
        RunResult.Builder tcp = MadeUp.night(1, _ -> 2);
        tcp.network = Network.TCP;
        RunResult.Builder four = MadeUp.night(2, _ -> 3);
        four.ranks = 4;
        four.devices.subList(4, 8).clear();
        String a = "a=" + save(rdma, "rdma");

        assertThat(text("compare", List.of("--workload", csv, "--group", a, "--group", "b=" + save(four, "four"))))
                .contains("the rows on all ranks have 8 ranks in a, 4 ranks in b")
                .doesNotContain("mixes");
        assertThat(text("compare", List.of("--workload", csv, "--group", a, "--group", "a=" + save(tcp, "tcp"))))
                .contains("a mixes sweeps that differ in network: rdma or tcp")
                .doesNotContain("like for like");
        // Only the row on all ranks counts, and not those in groups of 2.
        assertThat(text(
                        "compare",
                        List.of(
                                "--workload",
                                csv,
                                "--group",
                                a,
                                "--group",
                                "b=" + save(replay(3, 9, "one"), "replay"))))
                .containsPattern("1[.\\d]* ms in b")
                .doesNotContain("Warning");
    }

    private Path page(List<Object> words) {
        Path page = folder.resolve("page.html");
        text(
                "report",
                Stream.concat(words.stream(), Stream.of("--output", page)).toList());
        return page;
    }

    /** Ten calls each, of 1 us at 4 B and of 1 ms at 1 MiB. */
    private RunResult.Builder twoRows(int night, double smallSlowdown, double largeSlowdown) {
        RunResult.Builder run = replay(night, 1, "one");
        run.points.clear();
        for (Point point : List.of(
                MadeUp.point("all_reduce", 4, smallSlowdown),
                MadeUp.point("all_gather", 1 << 20, 1000 * largeSlowdown * (1 + 0.005 * random.nextGaussian())))) {
            Point.Builder row = new Point.Builder(point);
            row.calls = 10L;
            run.points.add(row.build());
        }
        run.passTimeUs =
                run.points.stream().mapToDouble(row -> 10 * row.timeUs()).sum();
        return run;
    }

    private Outcome estimate(String rows, String format) throws IOException {
        Path csv = Files.writeString(folder.resolve("workload.csv"), "collective,type,bytes,calls,group_size\n" + rows);
        return InProcess.bench(
                "compare", save(MadeUp.night(0, _ -> 1), "sweep"), "--workload", csv, "--format", format);
    }

    private List<Object> groups(double slowdown) {
        List<Object> words = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            Path file = save(replay(i, i < 5 ? 1 : slowdown, "one"), "run" + i);
            words.addAll(List.of("--group", (i < 5 ? "a=" : "b=") + file));
        }
        return words;
    }

    private static String text(String command, List<Object> words) {
        return InProcess.bench(Stream.concat(Stream.of(command), words.stream()).toArray())
                .exits(0)
                .out()
                .replace('\n', ' ');
    }

    /** Three rows of 10 ms that differ in their groups alone. */
    private RunResult.Builder replay(int night, double slowdown, String digest) {
        RunResult.Builder run = MadeUp.night(night, _ -> 1);
        run.arguments.add("replay");
        run.points.clear();
        for (Groups groups : Arrays.asList(null, new Groups(2, 4), new Groups(2, 1))) {
            double timeUs = 1010 * (1 + 0.005 * random.nextGaussian()) * (run.points.size() == 1 ? slowdown : 1);
            Point.Builder row = new Point.Builder(MadeUp.point("all_gather", 1 << 20, timeUs));
            row.calls = 10L;
            row.groups = groups;
            run.points.add(row.build());
        }
        run.passTimeUs =
                run.points.stream().mapToDouble(row -> 10 * row.timeUs()).sum();
        run.replay = new Replay("trace", digest, 0, List.of());
        return run;
    }

    private Path save(RunResult.Builder run, String name) {
        return MadeUp.save(run, folder.resolve(name + ".json"));
    }
}
