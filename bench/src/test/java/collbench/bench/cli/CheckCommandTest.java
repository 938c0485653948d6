package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import collbench.core.result.Network;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class CheckCommandTest extends CheckFixture {
    private static final String AWKWARD = "<b>&\"x\\\n\u0001'é";

    @BeforeEach
    void fillTheHistory() {
        for (int night = 0; night < 8; night++) {
            double factor = 1 + 0.004 * (night % 3);
            MadeUp.save(MadeUp.night(night, _ -> factor), history.resolve(night + ".json"));
        }
    }

    @Test
    void otherHostsVersionsAndTransportsAreTheSameSetUp() {
        assertThat(check(upgraded(20, 1)).exits(0).out())
                .startsWith("pass: 50 points within the spread of 8 earlier runs");
    }

    @Test
    void aRegressionIsShownWithWhatChangedAndWhatToRun() {
        RunResult.Builder run = upgraded(20, 1);
        run.points.set(24, MadeUp.point("all_reduce", 1 << 30, 268_435));

        assertThat(check(run).exits(1).out())
                .startsWith("regression: all_reduce 1 GiB, 8.1 times slower")
                .containsPattern("busbw from 56\\.\\d+ to 7 GB/s")
                .contains("nccl: 2.27.7 -> 2.28.3", "transport: IB -> Socket", "NCCL_ALGO: (unset) -> Tree")
                .contains("new hosts: node20, node21")
                .contains(
                        "mpirun -np 8 --host node20:4,node21:4 env NCCL_ALGO=Tree ",
                        "bench.jar locate -b 1G -e 1G --backend nccl\n");
    }

    @Test
    void whatChangedIsToldFromTheLastGoodRunAndNotFromLastNight() {
        check(upgraded(20, 1.5), "--record").exits(1);

        assertThat(check(upgraded(21, 1.5)).exits(1).out()).contains("(2026-01-08 02:00 UTC)", "2.27.7 -> 2.28.3");
    }

    @Test
    void aChangeOfNetworkIsListedButNotItsFirstRecording() {
        RunResult.Builder run = MadeUp.night(20, _ -> 1);
        run.network = Network.RDMA;
        run.libraries.put("nccl_path", "/usr/lib/libnccl.so.2");
        assertThat(check(run, "--record").exits(0).out()).doesNotContain("network", "nccl_path");

        RunResult.Builder next = MadeUp.night(21, _ -> 1);
        next.network = Network.TCP;
        assertThat(check(next).exits(0).out()).contains("Changed since", "network: rdma -> tcp");
    }

    @Test
    void tooLittleHistorySaysWhatItNeedsAndWhatIsNearest() {
        RunResult.Builder run = MadeUp.night(20, _ -> 1);
        run.backend = "mpi";

        assertThat(check(run).exits(5).out())
                .contains("needs 5 earlier runs", "has 0", "has 8 runs, and differs in backend: nccl there, mpi here");
    }

    @Test
    void aLabelSplitsAHistoryOnlyIfItIsMatched() {
        RunResult.Builder run = MadeUp.night(20, _ -> 1);
        run.labels.put("rack", "7");

        check(run).exits(0);
        assertThat(check(run, "--match", "rack").exits(5).out()).contains("label rack: not stated there, 7 here");
        assertThat(check(run, "--match", "rak").exits(2).err()).contains("no label 'rak'");
    }

    @ParameterizedTest
    @CsvSource({"WRONG_DATA, 7", "TIMEOUT, 1", "ERROR, 1", "INCOMPLETE, 1"})
    void aFailedRunFailsWithOrWithoutAHistory(Status status, int exit) {
        RunResult.Builder run = MadeUp.night(20, _ -> 1);
        run.status = status;

        assertThat(check(run).exits(exit).out()).contains(status.label());
        bench("check", save(run), "--history", folder.resolve("new"), "--record")
                .exits(exit);
        bench("accept", save(run), "--history", history, "--reason", "no").exits(2);
    }

    @Test
    void aFloorNeedsNoHistory() {
        Path run = save(MadeUp.night(20, _ -> 1));

        bench("check", run, "--min-busbw", "all_reduce:1G=56").exits(0);
        assertThat(bench("check", run, "--min-busbw", "all_reduce:1G=57")
                        .exits(1)
                        .out())
                .contains("below the 57 GB/s");
        bench("check", run, "--history", history, "--min-busbw", "all_reduce:2G=1")
                .exits(1);
        bench("check", run).exits(2);
    }

    @Test
    void anAcceptanceIsAFileThatCanBeRemoved() throws IOException {
        check(upgraded(20, 1.5), "--record").exits(1);
        bench("accept", folder.resolve("run.json"), "--history", history, "--reason", "new firmware")
                .exits(0);

        check(upgraded(20, 1.5)).exits(0);
        assertThat(check(upgraded(21, 1.5), "--record").exits(0).out()).contains("new firmware");
        check(upgraded(22, 1.7)).exits(1);
        Files.delete(files(".accepted").getFirst());
        check(upgraded(22, 1.5)).exits(1);
    }

    /** Histories must open in every later release. */
    @Test
    void anAcceptanceOfSchemaOneStillCounts() throws IOException {
        Path old = Files.createDirectory(folder.resolve("old"));
        String result = """
                {"schema": 1, "tool": "collbench", "status": "ok", "ranks": 2, "start_time": "2026-01-0%dT00:00:00Z", %s
                 "points": [{"collective": "all_reduce", "bytes": 8, "in_place": false, "time_us": %d}]}""";
        for (int night = 1; night <= 5; night++) {
            Files.writeString(old.resolve(night + ".json"), result.formatted(night, "", 10));
        }
        Path run = Files.writeString(folder.resolve("run.json"), result.formatted(7, "", 20));
        bench("check", run, "--history", old).exits(1);

        String accepted = "\"accepted\": {\"reason\": \"why\", \"time\": \"2026-01-06T12:00:00Z\"},";
        Files.writeString(old.resolve("a.accepted"), "[" + result.formatted(6, accepted, 20) + "]");
        bench("check", run, "--history", old).exits(0);
    }

    @Test
    void aDamagedFileIsNamedAndSkipped() throws IOException {
        Files.writeString(history.resolve("3.json"), "{\"schema\": 1, \"poi");

        Outcome outcome = check(MadeUp.night(20, _ -> 1)).exits(0);

        assertThat(outcome.warnings()).singleElement().asString().contains("3.json");
        assertThat(outcome.out()).contains("7 earlier runs");
    }

    @Test
    void jobsThatFinishAtOnceAreAllRecordedOnce() throws IOException {
        List<Thread> jobs = IntStream.range(0, 8)
                .mapToObj(job -> MadeUp.save(MadeUp.night(20, _ -> 1 + job % 6 * 1e-3), folder.resolve(job + ".json")))
                .map(run -> new Thread(() -> bench("check", run, "--history", history, "--record")))
                .toList();
        jobs.forEach(Thread::start);
        assertThat(jobs).allSatisfy(Thread::join);

        assertThat(files("")).hasSize(8 + 6);
        assertThat(check(MadeUp.night(21, _ -> 1)).exits(0).out()).contains("14 earlier runs");
    }

    @Test
    void aRecordedRunIsNotItsOwnHistory() {
        assertThat(bench("check", history.resolve("6.json"), "--history", history, "--record")
                        .exits(0)
                        .out())
                .contains("6 earlier runs");
        check(MadeUp.night(20, _ -> 1), "--record");
        assertThat(check(MadeUp.night(20, _ -> 1)).out()).contains("8 earlier runs");
    }

    @Test
    void otherToolsLogsMakeAHistoryToo() throws IOException {
        String log = Files.readString(Path.of("src/test/resources/logs/current.log"));
        Path logs = Files.createDirectory(folder.resolve("logs"));
        for (int day = 1; day <= 5; day++) {
            Files.writeString(logs.resolve("2026-02-0" + day + ".log"), log.replace("26843.5", "2684" + day + ".5"));
        }
        Path tonight = Files.writeString(folder.resolve("tonight.log"), log.replace("26843.5", "36843.5"));

        assertThat(bench("check", tonight, "--history", logs).exits(1).out())
                .contains("all_reduce 1 GiB, 37% slower", "2026-02-05");
    }

    @Test
    void junitAndPrometheusHoldTheVerdictAndKeepTextAsText() throws Exception {
        RunResult.Builder run = upgraded(20, 1.5);
        run.settings.put("NCCL_NET", AWKWARD);
        Path xml = folder.resolve("v.xml");
        Path prom = folder.resolve("v.prom");

        check(run, "--output", xml, "--output", prom).exits(1);

        Element suites = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(xml.toFile())
                .getDocumentElement();
        assertThat(suites.getElementsByTagName("failure").getLength()).isEqualTo(3);
        assertThat(suites.getTextContent()).contains("<b>&\"x\\ \uFFFD'é");
        String tonight = Files.readString(prom);
        assertThat(tonight)
                .containsPattern("collbench_check_verdict\\{.*verdict=\"regression\"} 1\n")
                .containsPattern("collbench_last_run_timestamp_seconds\\{.*} 1768960800\n");
        check(MadeUp.night(21, _ -> 1), "--output", prom).exits(0);
        assertThat(Files.readString(prom).replaceAll("} .*", "")).isEqualTo(tonight.replaceAll("} .*", ""));

        run.labels.put("a-b", AWKWARD);
        check(run, "--match", "a-b", "--output", prom).exits(5);
        Programs.checkMetrics(prom);
    }

    @Test
    void aRunThatCannotBeReadTurnsTheOutputsRed() {
        Path prom = folder.resolve("v.prom");

        bench("check", folder.resolve("absent.json"), "--history", history, "--output", prom)
                .exits(2);

        assertThat(prom).content().containsPattern("collbench_check_failed\\{.*} 1\n");
    }

    @Test
    void anOutputThatCannotBeWrittenTurnsTheOthersRedUnderTheirUsualLabel() throws IOException {
        Path full = Files.createSymbolicLink(folder.resolve("full.xml"), Path.of("/dev/full"));
        Path before = folder.resolve("before.prom");
        Path after = folder.resolve("after.prom");

        check(MadeUp.night(20, _ -> 1), "--output", before, "--output", full, "--output", after)
                .isRefused(3, "No space left");

        assertThat(after)
                .hasSameTextualContentAs(before)
                .content()
                .containsPattern("collbench_check_failed\\{.*} 1\n")
                .doesNotContain("not stated");
    }

    private static RunResult.Builder upgraded(int night, double factor) {
        RunResult.Builder run = MadeUp.night(night, _ -> factor);
        run.libraries.put("nccl", "2.28.3");
        run.settings.put("NCCL_ALGO", "Tree");
        run.transport = "Socket";
        return run;
    }
}
