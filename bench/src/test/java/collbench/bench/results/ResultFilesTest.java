package collbench.bench.results;

import static collbench.bench.results.Logs.collective;
import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.read;
import static collbench.bench.results.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import collbench.bench.testing.InProcess;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.Batches;
import collbench.core.result.Method;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Tail;
import collbench.core.result.WrongElement;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFilesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"8", "4,4,2", "2,4,2,2"})
    void readsEachLayoutOfRcclTestsCsv(String job) {
        String csv =
                "numCycle,collective,...\n0,\"AllGather\"," + job + ",4096,\"half\",\"none\",1,8.0,0.512,0.448,\"0\"\n";
        RunResult run = only(csv);

        assertThat(run.ranks()).isEqualTo(8);
        assertThat(run.points())
                .extracting(Point::collective, Point::count, Point::inPlace, Point::timeUs, Point::wrong)
                .containsExactly(tuple("all_gather", 256L, true, 8.0, 0L));
        assertThatThrownBy(() -> only(csv + "0,\"AllGather\"," + job + ",8192,\"half\",\"none\",1,8"))
                .hasMessageContaining("line 3 is cut short");
    }

    @Test
    void readsTheCurrentLayout() {
        RunResult run = only(text("current.log"));

        assertThat(List.of(run.tool(), run.backend(), run.ranks(), run.status()))
                .containsExactly("nccl-tests", "nccl", 4, Status.OK);
        assertThat(run.libraries()).containsExactly(entry("nccl", "2.28.3"));
        assertThat(run.devices().get(2)).isEqualTo(new RankInfo(2, 0, 201, "beta", 0, "0000:1b:00", "Test GPU"));
        assertThat(run.method())
                .isEqualTo(new Method(1, 1, 1024, 1 << 30, 0, 1024, 1, 20, 1, 1, 0, 0, 1, 0, false, false));
        assertThat(run.points())
                .extracting(Point::bytes, Point::inPlace, Point::timeUs, Point::busbwGbS, Point::wrong)
                .hasSize(6)
                .endsWith(tuple(1L << 30, false, 26843.5, 60.0, 0L), tuple(1L << 30, true, 21474.8, 75.0, 0L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[1,0]<stdout>:",
                "[prterun-alpha-7@1,0]<stdout>: ",
                " 0: ",
                "[0] ",
                "    ",
                "> ",
                "\u001b[32m",
                "2026-03-04T05:06:0%d.123Z ",
                "Fri Dec 25 23:59:5%d 2026[1,0]<stdout>:",
                "17251442%d.75: ",
                "INFO: ",
                "%d\t",
                "[pod/launcher-x7/mpi] "
            })
    void aPrefixOnEveryLineChangesNothing(String prefix) {
        for (String log : List.of("current.log", "osu.log")) {
            List<String> lines = text(log).lines().toList();
            String prefixed = IntStream.range(0, lines.size())
                    .mapToObj(line -> prefix.replace("%d", "" + line % 10) + lines.get(line) + "\n")
                    .collect(Collectors.joining());

            assertThat(read(prefixed)).isEqualTo(read(text(log)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"current.log", "osu.log", "nccl.json", "rccl.json"})
    void windowsLineEndsAndAByteOrderMarkChangeNothing(String log) {
        assertThat(read("\uFEFF" + text(log).replace("\n", "\r\n"))).isEqualTo(read(text(log)));
    }

    @Test
    void debugLinesMayCutARowInTwo() {
        RunResult run = only(text("current.log")
                .replace("-1    20.48", "-1alpha:101:101 [0] NCCL INFO Using network IB\n    20.48")
                .replace(
                        "0    52.43",
                        "0beta:201:209 [0] NCCL INFO NCCL_ALGO set by environment to Tree.\nnoise\n 52.43"));

        assertThat(run.points()).isEqualTo(only(text("current.log")).points());
        assertThat(run.transport()).isEqualTo("IB");
        assertThat(run.settings()).containsExactly(entry("NCCL_ALGO", "Tree"));
    }

    @Test
    void aDamagedRowIsNamedAndNotGuessedAt() {
        RunResult run = only(text("current.log").replace("104.86", "104,86"));

        assertThat(run.points()).extracting(Point::bytes).doesNotContain(1L << 20);
        assertThat(run.warnings()).containsExactly("the row on line 15 is cut short or damaged");
    }

    @Test
    void columnsAreFoundByTheirNames() {
        RunResult run = only("""
                #                                  in-place (+ per-iteration)
                #  size  count   type  redop  root  cputime  algbw  busbw  #wrong  i_min  i_max  i_p99  i_cv%  algo  proto
                   1024    256  float           -1  1.8e+07  1e+06    inf   2e+03   1.00   9.00   8.00   3.00  RING     LL
                """);

        assertThat(run.points())
                .extracting(Point::op, Point::inPlace, Point::timeUs, Point::busbwGbS, Point::wrong, Point::p99Us)
                .containsExactly(tuple("none", true, 1.8e7, null, 2000L, 8.0));
        assertThat(run.status()).isEqualTo(Status.WRONG_DATA);
    }

    @Test
    void eachRunOfAFileHasItsOwnOutcome() {
        String whole = text("current.log");
        String start = whole.substring(0, whole.indexOf("     1048576  "));

        List<RunResult> runs = read(start + "alpha: Test NCCL failure common.cu:401 'remote error'\n"
                + start + "alpha: Test timeout (10s) common.cu:9\n"
                + whole + whole.replace(": 0 OK", ": 1 FAILED") + start);

        assertThat(runs)
                .extracting(RunResult::status, run -> run.points().size())
                .containsExactly(
                        tuple(Status.ERROR, 2),
                        tuple(Status.TIMEOUT, 2),
                        tuple(Status.OK, 6),
                        tuple(Status.WRONG_DATA, 6),
                        tuple(Status.INCOMPLETE, 2));
        assertThat(runs.getFirst().error()).contains("remote error");
    }

    @Test
    void aCollectiveIsInferredOnlyWhereOneFits() {
        String unnamed = text("current.log").replaceAll("# Collective test.*\n", "");
        RunResult broadcast = only(text("old-rccl-broadcast.log"));
        String ambiguous = text("old-gather-or-alltoall.log");

        assertThat(collective(only(unnamed))).isEqualTo("all_reduce");
        assertThat(collective(only("+ ./all_gather_perf\n" + unnamed))).isEqualTo("all_reduce");
        assertThat(List.of(
                        collective(broadcast),
                        broadcast.tool(),
                        broadcast.points().getFirst().root()))
                .containsExactly("broadcast", "rccl-tests", 1);
        assertThat(collective(only(ambiguous))).isEqualTo("unknown");
        assertThat(collective(only("+ mpirun build/alltoall_perf -b 1\n" + ambiguous)))
                .isEqualTo("alltoall");
    }

    @Test
    void aTablePastedWithoutItsPreambleIsEnough() {
        String log = text("current.log");

        RunResult run = only(log.substring(log.indexOf("#", log.indexOf("Rank  3"))));

        assertThat(run.ranks()).isNull();
        assertThat(run.points()).isEqualTo(only(log).points());
    }

    @Test
    void hintsFillOnlyGaps() {
        Path ambiguous = Logs.FOLDER.resolve("old-gather-or-alltoall.log");
        RunResult named = ResultFiles.read(Logs.FOLDER.resolve("current.log"), new Hints("gather", 64))
                .getFirst();

        assertThat(List.of(collective(named), named.ranks())).containsExactly("all_reduce", 4);
        assertThat(collective(
                        ResultFiles.read(ambiguous, new Hints("alltoall", null)).getFirst()))
                .isEqualTo("alltoall");
        assertThatThrownBy(() -> ResultFiles.read(ambiguous, new Hints("all_reduce", null)))
                .hasMessageContaining("fits all_gather or alltoall");
    }

    @Test
    void osuKeepsItsSizesUntilTheyAreCompared() {
        List<RunResult> runs = read(text("osu.log"));

        assertThat(runs)
                .extracting(Logs::collective, RunResult::ranks, RunResult::memory)
                .containsExactly(
                        tuple("all_gather", 4, "cuda"),
                        tuple("pt2pt_bandwidth", null, "host"),
                        tuple("all_reduce", null, "host"));
        assertThat(runs.getFirst().points())
                .extracting(Point::bytes, Point::timeUs, Point::p99Us, Point::maxUs, Point::busbwGbS)
                .containsExactly(tuple(256L, 10.0, 15.0, null, null), tuple(262144L, 52.43, 60.0, null, null));
        assertThat(runs.get(1).points())
                .extracting(Point::timeUs, Point::algbwGbS)
                .containsExactly(tuple(null, 12.34567));
        Point common = Runs.inCommonTerms(runs.getFirst()).getLast();
        assertThat(common.bytes()).isEqualTo(1 << 20);
        assertThat(common.busbwGbS()).isCloseTo(15, within(0.01));
        assertThat(read(text("osu.log").replace("Pass", "Fail")).getFirst().status())
                .isEqualTo(Status.WRONG_DATA);
    }

    @Test
    void ncclJsonKeepsTheLibrariesSettingsAndNoSecrets() {
        RunResult run = only(text("nccl.json"));

        assertThat(run.settings()).containsExactly(entry("NCCL_ALGO", "Ring"));
        assertThat(run.startTime()).isEqualTo("2026-03-04T05:06:07Z");
        assertThat(run.points())
                .extracting(Point::collective, Point::root, Point::bytesPerRank, Point::timeUs, Point::wrong)
                .containsExactly(
                        tuple("reduce_scatter", -1, 524288L, 52.4288, 0L),
                        tuple("reduce_scatter", -1, 524288L, null, null));
    }

    @Test
    void rcclJsonIsLinesOrAnArray() {
        RunResult run = only(text("rccl.json"));

        assertThat(run.ranks()).isEqualTo(4);
        assertThat(run.points())
                .extracting(Point::collective, Point::count, Point::inPlace, Point::wrong)
                .containsExactly(tuple("all_gather", 131072L, false, 0L), tuple("all_gather", 131072L, true, null));
        assertThat(only("[\n" + text("rccl.json").replace("}\n{", "},\n{") + "]"))
                .isEqualTo(run);
    }

    @ParameterizedTest
    @ValueSource(strings = {"current.log", "old-gather-or-alltoall.log", "osu.log", "nccl.json", "rccl.json"})
    void exportedJsonReadsBackTheSame(String log) {
        Outcome json = InProcess.bench("export", "--format", "json", Logs.FOLDER.resolve(log))
                .exits(0);

        assertThat(read(json.out())).isEqualTo(read(text(log)));
    }

    @Test
    void everyPartOfOurOwnPointsIsRead() {
        RunResult.Builder run = MadeUp.night(0, _ -> 1);
        run.slurmJobId = "7";
        run.slurmNodeList = "node[0-1]";
        Point.Builder point = new Point.Builder();
        point.collective = "reduce";
        point.algorithm = "ring";
        point.type = "half";
        point.op = "max";
        point.root = 3;
        point.bytes = 16;
        point.count = 8;
        point.bytesPerRank = 4;
        point.inPlace = true;
        point.timeUs = 1.5;
        point.algbwGbS = 2.5;
        point.busbwGbS = 3.5;
        point.wrong = 7L;
        point.p50Us = 4.5;
        point.p99Us = 5.5;
        point.p999Us = 6.5;
        point.maxUs = 7.5;
        point.note = "note";
        point.firstWrong = new WrongElement(1, 2, "3", "4");
        point.batches = new Batches(20, 6, 1, 1.0, 2.0, true, 1.25, 3);
        point.tail = new Tail(9, 1, 2, 3, "HIST");
        point.perRank = new PerRank(List.of(1.0), List.of(2.0), List.of(3.0));
        run.points.add(point.build());

        assertThat(ResultFiles.read(MadeUp.save(run, folder.resolve("run")), Hints.NONE))
                .containsExactly(run.build());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-04",
                "2026-03-04 00:00",
                "2026-03-04T00:00:00.000Z",
                "2026-03-04T05:30:00+05:30",
                "2026-03-04T01:00:00+0100"
            })
    void aScriptMayWriteItsTimeInAnyIsoFormAndNanForNoFigure(String time) {
        RunResult run = only("""
                {"schema": 1, "tool": "script", "status": "ok", "start_time": "%s",
                 "points": [{"collective": "all_reduce", "bytes": 8, "time_us": 2, "p99_us": NaN}]}
                """.formatted(time));

        assertThat(run.startTime()).isEqualTo("2026-03-04T00:00:00Z");
        assertThat(run.points()).extracting(Point::timeUs, Point::p99Us).containsExactly(tuple(2.0, null));
    }

    @Test
    void exportsCsvAndWarnsOfWhatItLacks() throws IOException {
        Path empty = Files.writeString(folder.resolve("empty.log"), "# Collective test starting: alltoall_perf\n");

        Outcome csv = InProcess.bench("export", empty, Logs.FOLDER.resolve("old-gather-or-alltoall.log"))
                .exits(0);

        assertThat(csv.out().lines()).hasSize(5);
        assertThat(csv.out())
                .contains("2,nccl-tests,4,unknown,library,float,none,-1,1048576,65536,262144,false,52.43,20");
        assertThat(csv.err()).contains("empty.log: run 1 has no points", "name it with --collective");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''                                                            | it is empty
                    Dear diary, 1 2 float                                         | not the output of
                    {"name": "package"}                                           | not the output of
                    {"schema": 1, "points": [{"time_us": "fast"}]}                | 'time_us'
                    {"results": [], "config": {}, "start_time": "03/04/2026"}     | the time
                    '#  bytes  N  type  op  time  algbw  busbw  res'              | until March 2019
                    {"schema": 2, "points": 7}                                    | schema 2
                    {"schema": 1, "tool": "collbench", "stat                      | damaged JSON at line 1
                    {"schema": 1, "tool": "x", "status": "ok"}                    | 'points'
                    {"schema": 1, "tool": "x", "status": "ok", "points": [{}]}    | 'collective'
                    {"schema": 1, "tool": "x", "status": "fine", "points": []}    | damaged JSON
                    """)
    void whatIsNoResultIsRefusedByName(String content, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("odd.txt"), content);

        assertThat(InProcess.bench("export", file).exits(2).err())
                .contains(file.toString(), cause)
                .hasLineCount(1);
    }

    @Test
    void aFileOverTheLimitIsRefusedUnread() throws IOException {
        Path file = folder.resolve("huge.log");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(LimitedInput.MAX_BYTES + 1);
        }

        assertThatThrownBy(() -> ResultFiles.read(file, Hints.NONE)).hasMessageEndingWith("limit of 1 GiB");
    }

    @Test
    void noDamageCrashesAReaderOrAComparison() throws IOException {
        Random random = new Random(1);
        String alphabet = "0123456789 \n#-.e\"{}[]:,x";
        for (String log : List.of("current.log", "old-rccl-broadcast.log", "osu.log", "nccl.json", "rccl.json")) {
            for (int trial = 0; trial < 40; trial++) {
                StringBuilder damaged = new StringBuilder(text(log));
                for (int blow = 0; blow < 3; blow++) {
                    int at = random.nextInt(damaged.length());
                    damaged.replace(
                            at, at + random.nextInt(12), "" + alphabet.charAt(random.nextInt(alphabet.length())));
                }
                Path file = Files.writeString(folder.resolve("damaged"), damaged);
                Outcome outcome = InProcess.bench("compare", file, Logs.FOLDER.resolve(log));
                assertThat(outcome.exit()).as("%s%s", damaged, outcome.err()).isIn(0, 2);
            }
        }
    }
}
