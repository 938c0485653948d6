package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import collbench.bench.testing.Running;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way in which a run can end, against each output: they all say the same. */
class OutcomeIT {
    private static final String SWEEP = "all_reduce -b 512 -e 1K -w 0 -n 2 --tail-samples 2 ";

    @TempDir
    Path folder;

    @Test
    void pass() throws IOException {
        assertAllSay(launch(SWEEP + "-t 2").run(), 0, "pass", "");
    }

    @Test
    void missedFloor() throws IOException {
        assertAllSay(
                launch(SWEEP + "-t 2 --min-busbw all_reduce:1K=99999").run(), 1, "below_floor", "below the 99999 GB/s");
        assertThat(check()).contains("failed: all_reduce at 1 KiB reached");
    }

    @Test
    void missedMinimumOfNcclTests() throws IOException {
        assertAllSay(launch(SWEEP + "-t 2").env("NCCL_TESTS_MIN_BW", 1000).run(), 7, "below_min_bw", "below 90%");
        assertThat(check()).contains("failed: all_reduce averaged");
    }

    @Test
    void wrongData() throws IOException {
        assertAllSay(faulty("flip 1 1K").run(), 7, "wrong_data", "wrong data");
    }

    @Test
    void timeout() throws IOException {
        assertAllSay(faulty("hang 1 1K").run(), 4, "timeout", "no progress for 4 s");
    }

    /** As Ctrl-C reaches it. Open MPI 5 kills the ranks 0.25 s later, so some files may stay as they were last saved. */
    @Test
    void signalToMpirun() throws IOException {
        Running job = launch(SWEEP + "-N 0").ranks(2).start();
        job.awaitErrors("(?m)^ +1024 ");
        job.process().destroy();

        assertThat(job.await().exit()).isNotZero();
        assertThat(result().allFindings()).extracting(Finding::kind).containsExactly(Finding.Kind.INTERRUPTED);
        assertThat(read("run.md")).startsWith("# collbench: fail");
        assertThat(read("run.xml")).contains("<failure");
        assertThat(read("run.prom")).containsPattern("collbench_check_failed\\{.*} 1");
    }

    /** As Slurm ends a job. */
    @Test
    void signalToEveryRank() throws IOException {
        Running job = launch(SWEEP + "-N 0").ranks(2).start();
        job.awaitErrors("(?m)^ +1024 ");
        result().devices().forEach(rank -> ProcessHandle.of(rank.pid()).ifPresent(ProcessHandle::destroy));

        Outcome outcome = job.await();

        assertThat(outcome.exit()).isNotZero();
        assertFilesSay("interrupted", "ended from outside");
        assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
    }

    /** A build that runs in the background ignores this signal, and would pass that on. */
    @Test
    void ctrlCWithNoLauncher() throws IOException {
        Running job =
                launch(SWEEP + "-t 2 -N 0").under("env", "--default-signal=INT").start();
        job.awaitErrors("(?m)^ +1024 ");
        Launch.bench("")
                .program("sh", "-c", "kill -INT " + job.process().pid())
                .run()
                .exits(0);

        assertAllSay(job.await(), 130, "interrupted", "ended from outside");
        assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void refusalInTheJob() throws IOException {
        assertAllSay(
                launch(SWEEP + "--transport ucx --network rdma")
                        .ranks(2)
                        .env("UCX_TLS", "tcp,self")
                        .run(),
                3,
                "error",
                "TCP would carry");
    }

    @Test
    void refusalBeforeTheJob() throws IOException {
        assertAllSay(launch(SWEEP + "--mpi-library /nonexistent").run(), 3, "error", "cannot load the MPI library");
    }

    @Test
    void failedWriteOutranksAMissedFloor() throws IOException {
        Path full = Files.createSymbolicLink(folder.resolve("full.csv"), Path.of("/dev/full"));

        assertAllSay(
                launch(SWEEP + "-t 2 --min-busbw all_reduce:1K=99999 --output " + full)
                        .run(),
                3,
                "write_failed",
                "No space left");
    }

    @Test
    void outOfMemory() throws IOException {
        Outcome outcome = launch(SWEEP + "-t 2 --tail-samples 10000000")
                .env("JAVA_TOOL_OPTIONS", "-Xmx32m")
                .run();

        assertAllSay(outcome, 3, "error", "out of memory");
        assertThat(outcome.messages()).hasSize(1);
    }

    @Test
    void locateThatCannotTell() throws IOException {
        Path excluded = Files.writeString(folder.resolve("slow.txt"), "node9\n");

        assertAllSay(launch("locate -t 2 -e 1K --exclude-file " + excluded).run(), 5, "not_judged", "can be compared");

        assertThat(excluded).hasContent("node9");
        InProcess.bench("accept", folder.resolve("run.json"), "--history", folder, "--reason", "x")
                .isRefused(2, "a result of locate");
        assertThat(read("run.csv")).startsWith("rank_a,rank_b,host_a,host_b,bytes,time_us,slowdown,run_verdict");
    }

    @Test
    void locateThatIsCutShortKeepsItsPairsAndIsNoBaseline() throws IOException {
        Running job = launch("locate --backend threads -t 8 -e 4M").start();
        job.awaitErrors("# round 3");
        job.process().destroy();

        job.await().exits(143);
        assertFilesSay("interrupted", "ended from outside");
        assertThat(result().survey().pairs()).hasSizeGreaterThanOrEqualTo(4);
        assertThat(result().survey().judged()).isFalse();
        assertThat(result().suspects()).isEmpty();
        Launch.bench("locate --backend threads -t 2 --baseline", folder.resolve("run.json"))
                .run()
                .isRefused(2, "not the result of one finished locate");
    }

    @Test
    void overheadHasEveryOutputToo() throws IOException {
        assertAllSay(launch("overhead -b 8 -e 8 --time-per-point 5ms").ranks(2).run(), 0, "pass", "");
        assertThat(result().points()).extracting(Point::algorithm).containsExactly("c", "ffm", "mpijava");
    }

    @Test
    void badArgumentsLeaveEarlierFilesAlone() throws IOException {
        Files.writeString(folder.resolve("run.json"), "earlier");

        assertThat(launch(SWEEP + "-t 2 -r 5").run().isRefused(2, "-r 5").out()).isEmpty();

        assertThat(read("run.json")).isEqualTo("earlier");
    }

    @Test
    void standardOutputThatCannotBeWrittenEndsAnEndlessRun() {
        for (String sink : List.of(">/dev/full", "| head -1")) {
            Outcome outcome = Launch.bench(SWEEP + "-t 2 -N 0 --output", folder.resolve("run.json"))
                    .wrapped("bash", "-c", "set -o pipefail; \"$@\" " + sink, "-")
                    .run();

            outcome.isRefused(3, "cannot write to standard output");
            assertThat(result().verdict()).isEqualTo(Verdict.FAIL);
        }
        Launch.bench("export", folder.resolve("run.json"))
                .inEachRank("exec >/dev/full")
                .run()
                .isRefused(3, "cannot write to standard output");
    }

    @Test
    void aCheckThatRunsOutOfMemoryIsNoRegressionAndTurnsRed() throws IOException {
        Path huge = Files.writeString(
                folder.resolve("huge.json"),
                "{\"schema\": 1, \"warnings\": [" + "\"stalls\",".repeat(3_000_000) + "\"\"]}");
        Files.writeString(folder.resolve("run.prom"), "collbench_check_failed 0");

        Launch.bench(
                        "check",
                        huge,
                        "--history",
                        Files.createDirectory(folder.resolve("history")),
                        "--output",
                        folder.resolve("run.prom"),
                        "--output",
                        folder.resolve("run.xml"))
                .env("JAVA_TOOL_OPTIONS", "-Xmx32m")
                .run()
                .isRefused(3, "out of memory");

        assertThat(read("run.prom")).containsPattern("collbench_check_failed\\{.*} 1");
        assertThat(read("run.xml")).contains("<failure", "out of memory");
    }

    @Test
    void anEndlessRunTakesItsCollectivesInTurn() {
        Running job = Launch.bench("all_reduce,all_gather -t 2 -b 1K -e 1K -n 1 --tail-samples 0 -N 0")
                .env("NCCL_TESTS_MIN_BW", 1000)
                .start();
        String out = job.awaitOutput("(?s)concluded: all_gather_perf.*concluded: all_gather_perf");
        job.process().destroy();

        assertThat(out).containsSubsequence("starting: all_reduce", "starting: all_gather", "starting: all_reduce");
        assertThat(job.await().exits(143).err())
                .containsOnlyOnce("all_reduce averaged")
                .containsOnlyOnce("all_gather averaged");
    }

    @Test
    void secretsReachNoOutputAndOtherTextStaysAsItIs() throws IOException {
        Outcome outcome = launch(
                        SWEEP
                                + "-t 2 --label token=a,hunter2 --label from=https://me:hunter2@example.org/x --label note=a\"b|*c*")
                .env("OMPI_MCA_mca_base_env_list", "HF_TOKEN=hunter2;NCCL_DEBUG=WARN")
                .env("NCCL_APIKEY", "hunter2")
                .env("NCCL_PROFILER_URL", "https://me:hunter2@example.org/y")
                .run()
                .exits(0);

        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files)
                    .hasSize(8)
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("hunter2"));
        }
        assertThat(outcome.out() + outcome.err()).doesNotContain("hunter2", "picocli");
        assertThat(result().settings())
                .containsEntry("OMPI_MCA_mca_base_env_list", "HF_TOKEN=***;NCCL_DEBUG=WARN")
                .containsEntry("NCCL_PROFILER_URL", "https://***@example.org/y");
        assertThat(result().labels()).containsEntry("note", "a\"b|*c*");
        assertThat(read("run.md")).contains("| label note | a\"b\\|\\*c\\* |");
    }

    @Test
    void timeoutWhileMpiStarts() throws IOException {
        Outcome outcome = launch(SWEEP + "--startup-timeout 2s")
                .ranks(2)
                .inEachRank("[ $OMPI_COMM_WORLD_RANK = 0 ] || exec sleep 60")
                .run()
                .exits(4);

        assertFilesSay("timeout", "no progress for 2 s while starting MPI");
        assertThat(outcome.messages()).singleElement().asString().contains("--startup-timeout");
        assertThat(outcome.out()).isEqualTo(read("run.json"));
    }

    @Test
    void timeoutUnderHydra() throws IOException {
        Programs.requireMpich();

        Outcome outcome = launch(SWEEP + "--backend faulty -T 4")
                .env("FAULT", "hang 1 1K")
                .withTestClasses()
                .under("mpirun.mpich", "-iface", "lo", "-np", "2")
                .run();

        assertAllSay(outcome, 4, "timeout", "no progress for 4 s");
    }

    /** An older Java hands Hydra's connection on as standard input. */
    @Test
    void passUnderHydraAndAnOlderJava() throws IOException {
        Programs.requireMpich();
        assumeTrue(Files.exists(Path.of("/usr/bin/java")), "the system has no Java of its own");
        Outcome outcome = launch(SWEEP)
                .java("/usr/bin/java")
                .env("JAVA_HOME", System.getProperty("java.home"))
                .under("mpirun.mpich", "-iface", "lo", "-np", "2")
                .run();

        assertAllSay(outcome, 0, "pass", "");
    }

    @Test
    void jsonThatCannotBePrintedFailsTheFiles() throws IOException {
        launch(SWEEP + "-t 2").inEachRank("exec >/dev/full").run().exits(3);

        assertFilesSay("write_failed", "cannot write to standard output");
    }

    private void assertAllSay(Outcome outcome, int exit, String kind, String cause) throws IOException {
        outcome.exits(exit);
        assertFilesSay(kind, cause);
        assertThat(outcome.out()).isEqualTo(read("run.json"));
        assertThat(outcome.err()).contains(cause).doesNotContain("\tat ");
        boolean failedTable =
                result().verdict() == Verdict.FAIL && outcome.err().contains("Collective test starting");
        assertThat(outcome.err().contains("# Test failure")).as(outcome.err()).isEqualTo(failedTable);
    }

    private void assertFilesSay(String kind, String cause) throws IOException {
        String verdict = kind.equals("pass") ? "pass" : kind.equals("not_judged") ? "unknown" : "fail";
        boolean failed = verdict.equals("fail");
        assertThat(result().verdict().label()).isEqualTo(verdict);
        assertThat(result().allFindings().stream()
                        .map(finding -> finding.kind().label())
                        .findFirst()
                        .orElse("pass"))
                .isEqualTo(kind);
        assertThat(read("run.csv").lines().skip(1))
                .hasSizeGreaterThanOrEqualTo(result().points().size())
                .allMatch(row -> row.contains("," + verdict + ","));
        assertThat(read("run.md")).startsWith("# collbench: " + verdict).contains(cause);
        assertThat(read("run.hlog")).contains("Verdict: " + verdict);
        assertThat(read("run.prom")).containsPattern("collbench_check_failed\\{.*} " + (failed ? 1 : 0));
        assertThat(read("run.prom")).containsPattern("verdict=\"pass\"} " + (verdict.equals("pass") ? 1 : 0));
        assertThat(read("run.xml").contains("<failure")).isEqualTo(failed);
        assertThat(read("run.xml").contains("<skipped")).isEqualTo(verdict.equals("unknown"));
        assertThat(read("run.xml")).contains(cause);
        String banner = read("run.html").replaceFirst("(?s).*?<header", "").replaceFirst("(?s)</header>.*", "");
        assertThat(banner.lines().findFirst().orElseThrow().contains("bad"))
                .as(banner)
                .isEqualTo(failed);
        assertThat(banner).contains(failed ? cause : "");
        if (!result().arguments().getFirst().matches("locate|overhead")) {
            assertThat(read("nccl.json")).contains("\"verdict\":\"" + verdict + "\"", cause);
            RunResult readBack =
                    ResultFiles.read(folder.resolve("nccl.json"), Hints.NONE).getFirst();
            assertThat(readBack.status()).isEqualTo(result().status());
            assertThat(readBack.allFindings()).isEqualTo(result().allFindings());
        }
    }

    private Launch launch(String words) {
        String outputs = Stream.of("json", "csv", "md", "html", "xml", "prom", "hlog")
                .map(ending -> " --output " + folder.resolve("run." + ending))
                .collect(Collectors.joining());
        return Launch.bench(words + outputs + " --output -"
                + (words.startsWith(SWEEP) ? " -J " + folder.resolve("nccl.json") : ""));
    }

    private Launch faulty(String fault) {
        return launch(SWEEP + "--backend faulty -T 4")
                .ranks(2)
                .env("FAULT", fault)
                .withTestClasses();
    }

    private String check() throws IOException {
        return InProcess.bench(
                        "check",
                        folder.resolve("run.json"),
                        "--history",
                        Files.createDirectory(folder.resolve("history")))
                .exits(1)
                .out();
    }

    private RunResult result() {
        return Outcome.result(folder.resolve("run.json"));
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }
}
