package collbench.bench.results;

import static collbench.bench.results.Logs.interleaved;
import static collbench.bench.results.Logs.nodeLog;
import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.prefixed;
import static collbench.bench.results.Logs.read;
import static collbench.bench.results.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import collbench.bench.testing.InProcess;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The output of several hosts or tasks in one stream. */
class GatheredOutputTest {
    private static final String FAST = nodeLog("alpha", 20);
    private static final String SLOW = nodeLog("beta", 2.5);
    private static final String FAILURE = "beta: Test CUDA failure common.cu:941 'no CUDA-capable device'\n";
    private static final String OSU = """
            # OSU MPI Allreduce Latency Test v7.5
            # Size       Avg Latency(us)
            4                       2.10
            8                       2.20
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'alpha: '                        | 'beta: '
            'gpu-01.site.org: '              | '10.0.0.7: '
            ' 0: '                           | '12: '
            '[0] '                           | '[1] '
            '[1,0]<stdout>:'                 | '[1,1]<stdout>:'
            'P0 0: '                         | 'P1 0: '
            'alpha: P0  0: '                 | 'alpha: P1 0: '
            '8xH100-1: '                     | '8xH100-2: '
            'alpha: 0: '                     | 'beta: 0: '
            '2026-03-04T23:59:59Z alpha: '   | '2026-03-05T00:00:01Z beta: '
            """)
    void eachLabelThatPrintsATableIsAJob(String one, String other) {
        assertThat(read(interleaved(prefixed(one, FAST), prefixed(other, SLOW))))
                .containsExactly(only(FAST), only(SLOW));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8xH100-1",
                "4gpu01.lab",
                "1u",
                "10-0-0-1",
                "10-0-0-1.ns.pod",
                "3f2a9c1d77e0",
                "fd00::1",
                "::1",
                "[fd00::1]",
                "fe80::a:1%ib0",
                "::ffff:10.0.0.1",
                "2001:db8:0:1:2:3:4:5",
                "@rack1",
                "@site:rack1,n7",
                "8x[1-2]"
            })
    void aHostIsKnownByAnyFormOfItsName(String host) {
        String other = OSU.replace("2.20", "9.90");
        String rule = "-".repeat(15) + "\n";
        for (String log : List.of(
                interleaved(prefixed("alpha: ", OSU), prefixed(host + ": ", other)),
                interleaved(prefixed("12:00:01 alpha: ", OSU), prefixed("12:00:02 " + host + ": ", other)),
                rule + "alpha\n" + rule + OSU + rule + host + " (2)\n" + rule + other)) {
            assertThat(read(log))
                    .extracting(Logs::hosts, run -> run.points().getLast().timeUs(), RunResult::warnings)
                    .containsExactly(tuple(List.of("alpha"), 2.2, List.of()), tuple(List.of(host), 9.9, List.of()));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "12:00:0%d: ",
                "[12:00:0%d]: ",
                "[Thu Dec 31 12:00:01 202%d]: ",
                "[  12.34%d]: ",
                "2026-03-0%d: ",
                "2026-03-04T05:06:0%dZ: ",
                "2026-03-04_05-06-0%d: ",
                "20260304T05060%dZ: ",
                "0%d-Mar-2026: ",
                "12-00-0%d: ",
                "58.%ds: ",
                "1m5%d.25s: ",
                "12%dms: ",
                "170000000%d: "
            })
    void aTimeIsNoHost(String prefix) {
        List<String> lines = OSU.lines().toList();

        assertThat(only(IntStream.range(0, lines.size())
                        .mapToObj(line -> prefix.formatted(line) + lines.get(line) + "\n")
                        .collect(Collectors.joining())))
                .isEqualTo(only(OSU));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clush: n[3-4] (2): exited with exit code 255           | n[3-4]  | exited with exit code 255
            clush: n[6-7],m1: command timeout                      | n[6-7],m1 | command timeout
            pdsh@login: n2: ssh killed by signal 9                 | n2      | ssh killed by signal 9
            pdsh@login: n2: connect: Connection refused            | n2      | connect: Connection refused
            pdsh@login: n2: mcmd: connect failed: No route to host | n2      | mcmd: connect failed: No route to host
            pdsh@login: fd00::2: read: protocol failure            | fd00::2 | read: protocol failure
            pdsh@login: gethostbyname("n2") failed                 | n2      | its name did not resolve
            12:00:01 pdsh@login: n2: command timeout               | n2      | command timeout
            """)
    void aHostThatFailedIsNamed(String message, String host, String cause) {
        assertThat(only(prefixed("alpha: ", OSU) + message + "\n").warnings())
                .containsExactly(host + " failed, on line 5: " + cause);
        assertThatThrownBy(() -> read(message))
                .hasMessage("no host printed a table; " + host + " failed, on line 1: " + cause);
    }

    @Test
    void progressIsNoFailure() {
        assertThat(only(prefixed("alpha: ", OSU) + """
                        pdsh@login: interrupt (one more to abort)
                        pdsh@login: n2: command in progress
                        clush: in progress(2): n[2-3]
                        """).warnings()).isEmpty();
    }

    @Test
    void dshbakAlsoMakesSectionsOfPdshsMessagesAndOfTasks() {
        String rule = "-".repeat(16) + "\n";

        assertThat(only(rule + "pdsh@login\n" + rule + "n2: ssh exited with exit code 255\n" + rule + "n3\n" + rule
                                + "Killed\n" + rule + "n1\n" + rule + OSU)
                        .warnings())
                .containsExactly(
                        "n2 failed, on line 4: ssh exited with exit code 255", "n3, on line 6, printed no table");
        assertThat(read(rule + "0\n" + rule + OSU + rule + "10\n" + rule + OSU + rule + "[1-9]\n" + rule + "done\n"))
                .containsExactly(only(OSU), only(OSU));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "alpha: ", " 0: ", "[1,0]<stdout>:"})
    void messagesOfUcxChangeNothingEvenWithinARow(String prefix) {
        String debug = """
                [1700000000.123456] [alpha:77   :0]     ucp_worker.c:1783 UCX  DEBUG mpirun -np 9 osu_bw, gather_perf
                [1700000000.123457] [alpha:77   :a]    tl_ucp_team.c:12   TL_UCP INFO  took 5     1.25 us
                """;
        for (String log : List.of(FAST, OSU)) {
            String noisy = log.replace("\n", "\n" + debug).replace("-1  ", "-1" + debug + "  ");

            assertThat(read(prefixed(prefix, debug + noisy))).isEqualTo(read(prefixed(prefix, log)));
        }
    }

    @Test
    void aLoggerThatLooksLikeUcxsKeepsTheTableThatItWraps() {
        assertThat(only(prefixed("[1700000000.123456] [alpha:77:0] APP DEBUG ", OSU)))
                .isEqualTo(only(OSU));
    }

    @Test
    void twoRanksTagsMayShareALine() {
        String mixed = interleaved(prefixed("[1,0]<stdout>:", FAST), prefixed("[1,1]<stdout>:", SLOW))
                .replace("0\n[1,1]", "0[1,1]")
                .replace("419.43", "419.[1,1]<stdout>:43");

        assertThat(read(mixed)).containsExactly(only(FAST), only(SLOW));
    }

    @ParameterizedTest
    @CsvSource({"'0: ', '2: '", "'alpha: ', 'beta: '"})
    void anotherRankOfTheJobAddsItsMessagesToIt(String first, String other) {
        String log = text("current.log");
        RunResult run = only(prefixed(first, log.substring(0, log.indexOf("     1048576  ")))
                + prefixed(other, "beta:201:209 [0] NCCL INFO Using network IB\n" + FAILURE));

        assertThat(List.of(run.status(), run.transport(), run.points().size())).containsExactly(Status.ERROR, "IB", 2);
    }

    @ParameterizedTest
    @CsvSource({"'0: ', '1: '", "'alpha: ', 'beta: '"})
    void aJobThatFailsBeforeItsTableDoesNotFailAnother(String first, String other) {
        assertThat(read(prefixed(first, FAST).replaceFirst("(?m)^(?=.*# Out)", other + FAILURE)))
                .extracting(RunResult::status, run -> run.points().size())
                .containsExactly(tuple(Status.OK, 6), tuple(Status.ERROR, 0));
    }

    @Test
    void aLabelGivesTheHostAndOneCommandTheRanksOfAll() {
        List<RunResult> runs = read("$ pdsh -w alpha,beta,gamma mpirun -np 4 osu_allreduce\n"
                + "pdsh@login: gamma: ssh exited with exit code 255\n"
                + interleaved(prefixed("alpha: ", OSU), prefixed("beta: ", OSU.replace("2.20", "9.90"))));

        assertThat(runs)
                .extracting(
                        Logs::hosts,
                        RunResult::ranks,
                        run -> run.points().getLast().timeUs())
                .containsExactly(tuple(List.of("alpha"), 4, 2.2), tuple(List.of("beta"), 4, 9.9));
        assertThat(runs.getFirst().warnings())
                .containsExactly("gamma failed, on line 2: ssh exited with exit code 255");
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 16})
    void dshbakAndClushNameTheHostAboveItsOutput(int dashes) {
        String rule = "-".repeat(dashes) + "\n";
        List<RunResult> runs = read(rule + "alpha\n" + rule + OSU + rule + "gpu[3-4] (2)\n" + rule + "sh: not found\n"
                + rule + "beta\n" + rule + OSU);

        assertThat(runs).extracting(Logs::hosts).containsExactly(List.of("alpha"), List.of("beta"));
        assertThat(runs).flatExtracting(RunResult::warnings).containsExactly("gpu[3-4], on line 9, printed no table");
    }

    @Test
    void checkDoesNotJudgeSeveralNodesAsOneRun(@TempDir Path folder) throws IOException {
        Path log = Files.writeString(folder.resolve("pdsh.log"), prefixed("alpha: ", FAST) + prefixed("beta: ", SLOW));
        Path history = Files.createDirectory(folder.resolve("history"));

        assertThat(InProcess.bench("check", log, "--history", history).exits(2).err())
                .contains("holds runs of different hosts");
    }

    @Test
    void twoJobsWithNoLabelsAreRefused() {
        String late = "\n".repeat(10) + SLOW;
        for (String mixed : List.of(
                interleaved(FAST, SLOW),
                interleaved(FAST, late),
                interleaved(OSU, OSU),
                interleaved(text("imb.log"), text("imb.log")))) {
            assertThatThrownBy(() -> read(mixed))
                    .hasMessageMatching("line \\d+ .*, so two jobs seem to have written.*");
        }
    }

    @Test
    void aPrefixMayChangeItsWordsAtMidnight() {
        int midnight = FAST.indexOf("     2097152  ");

        assertThat(only(prefixed("Thu Dec 31 23:59:59 2026<stdout>:", FAST.substring(0, midnight))
                        + prefixed("Fri Jan  1 00:00:01 2027<stdout>:", FAST.substring(midnight))))
                .isEqualTo(only(FAST));
    }

    @Test
    void debugLinesThatRepeatAreReadForEachJobAndEachRow() {
        String debug = "[2026-03-04 05:06:07] gpu1:77:78 [0] NCCL INFO NCCL_ALGO set by environment to Ring\n";
        String log = nodeLog("gpu1", 20).replace("-1  ", "-1" + debug + debug + "  ");

        assertThat(read(interleaved(prefixed("gpu1: ", log), prefixed("gpu2: ", log)) + log))
                .hasSize(3)
                .allSatisfy(run -> {
                    assertThat(run.points()).isEqualTo(only(FAST).points());
                    assertThat(run.settings()).containsExactly(entry("NCCL_ALGO", "Ring"));
                });
    }
}
