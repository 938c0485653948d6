package collbench.bench;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import collbench.bench.analysis.Setup;
import collbench.bench.results.Hints;
import collbench.bench.results.HistoryFolder;
import collbench.bench.results.ResultFiles;
import collbench.bench.results.Runs;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import collbench.bench.testing.Running;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code scripts/nightly} from end to end: once with real ranks, and with made-up results for each way to fail. */
class NightlyIT {
    private static final String MPIRUN = "mpirun --oversubscribe --bind-to none --allow-run-as-root -np 2";
    private static final String SWEEP = "all_reduce -b 1K -e 4K -f 2 --time-per-point 10";

    @TempDir
    Path folder;

    @Test
    void theFirstNightIsRecordedAndAFlukeIsClearedByRealRetests() throws IOException {
        // Open MPI 4's mpirun takes a last argument of java that contains "cp" for a class path flag.
        folder = Files.createDirectory(folder.resolve("tcp"));
        Path csv = folder.resolve("night.csv");
        Path run = folder.resolve("out/run.json");
        assertThat(nightly(MPIRUN, "--output", csv.toString()).await().exits(5).out())
                .contains("needs 5 earlier runs", "Recorded as");
        RunResult first = Outcome.result(run);
        assertThat(first.points()).isNotEmpty().allMatch(point -> point.p99Us() != null);
        assertThat(folder.resolve("out/report.html")).content().contains("<h1>Too little history</h1>");

        RunResult printed =
                ResultFiles.read(folder.resolve("out/sweep.log"), Hints.NONE).getFirst();
        assertThat(Setup.of(printed, List.of())).isEqualTo(Setup.of(first, List.of()));
        assertThat(printed.points().getLast().p99Us())
                .isCloseTo(first.points().getLast().p99Us(), withinPercentage(1));

        // The same night once more. No launch is as slow as this history, and only one point is made slower still.
        forgetTonight();
        fillHistory(first, 1e6);
        Path fluke = Files.writeString(
                folder.resolve("fluke.json"),
                Files.readString(run).replaceFirst("\"time_us\": [0-9.]*", "\"time_us\": 1e9"));

        Outcome cleared = nightly(
                        launcher(saves(fluke), MPIRUN + " \"$@\""),
                        "--output",
                        csv.toString(),
                        "--min-busbw",
                        "all_reduce:4K=0")
                .await();

        assertThat(cleared.exits(0).out()).contains("2 retests measured 1 KiB again, and cleared");
        RunResult retest = Outcome.result(folder.resolve("out/retest-1.json"));
        assertThat(retest.points()).extracting(Point::bytes).containsOnly(1024L);
        assertThat(requireNonNull(retest.method()).maxBytes()).isEqualTo(4096);
        assertThat(csv).content().contains("4096");
        assertThat(cleared.out()).startsWith(checkAgain().exits(0).out());
    }

    /** Only the first launch is real, and its retests save it again with longer times. */
    @Test
    void aReplayRunsAndIsRetested() throws IOException {
        Path workload =
                Files.writeString(folder.resolve("w.csv"), "collective,type,bytes,calls\nall_reduce,float,1K,3\n");
        List<String> replay = List.of("replay", workload.toString(), "--time-per-point", "10ms");
        nightly(List.of("--launcher", MPIRUN), replay).await().exits(5);
        RunResult.Builder run = Runs.copyOf(Outcome.result(folder.resolve("out/run.json")));
        Path slow = MadeUp.save(run, folder.resolve("slow.json"));
        forgetTonight();
        run.passTimeUs = 1e-3;
        fillHistory(run.build(), 1e-3);
        String retest =
                "echo \"$*\"; for output; do :; done; sed \"/time_us.: [0-9]/s/: /: $$/\" " + slow + " >\"$output\"";

        Outcome outcome = nightly(List.of("--launcher", launcher(saves(slow), retest)), replay)
                .await();

        assertThat(outcome.exits(1).out()).contains("retests measured the whole workload again");
        assertThat(folder.resolve("out/retest-1.log"))
                .content()
                .contains(".jar replay --tail-samples 1000 " + workload);
    }

    @Test
    void aSlowdownThatRetestsRepeatIsARegression() throws IOException {
        String retests = "case \"$*\" in *retest-1.json) %s ;; *) %s ;; esac"
                .formatted(saves(madeUp(2.01)), saves(madeUp(2.02)));

        assertThat(nightly(launcher(saves(madeUp(2)), retests)).await().exits(1).out())
                .startsWith("regression: all_reduce")
                .contains("2 retests measured");
        assertThat(folder.resolve("out/report.html")).content().contains("<h1>Regression</h1>", "History of 6 runs");
        assertRed();
    }

    @Test
    void aSweepThatDiesAfterASoundResultFailsEverywhere() throws IOException {
        assertFails(launcher(saves(madeUp(1)) + "; exit 9", ":"), "failed: the run failed", "status 9; see sweep.log");
    }

    @Test
    void soDoesSuchARetest() throws IOException {
        assertFails(launcher(saves(madeUp(2)), saves(madeUp(1)) + "; exit 9"), "failed: in a retest", "status 9");
        assertThat(folder.resolve("out/collbench.prom")).content().containsPattern("collbench_retests\\{.*} 1\n");
    }

    @Test
    void soDoesARetestWhoseResultIsDamaged() throws IOException {
        Path damaged = Files.writeString(folder.resolve("damaged.json"), "{\"schema\": 1, \"to");

        assertFails(launcher(saves(madeUp(2)), saves(damaged)), "failed: in a retest", "cannot be used");
    }

    @Test
    void aJobThatIsStoppedInARetestStaysFailed() throws Exception {
        stop(nightly(launcher(saves(madeUp(2)), stuck())));

        assertThat(checkAgain().exits(1).out()).contains("in a retest", "stopped by a signal");
    }

    @Test
    void aSweepThatDiesWithoutAFileTurnsTheOutputsRed() throws IOException {
        MadeUp.save(
                MadeUp.night(0, _ -> 1),
                Files.createDirectory(folder.resolve("out")).resolve("run.json"));
        Path hosts = Files.writeString(folder.resolve("hosts"), "node0\n");

        assertThat(nightly(List.of("--launcher", "false", "--expect-hosts", hosts.toString()))
                        .await()
                        .exits(1)
                        .out())
                .contains("left no result", "--expect-hosts cannot be met");

        assertThat(folder.resolve("history")).isEmptyDirectory();
        assertRed();
    }

    @Test
    void soDoesAJobThatIsStopped() throws Exception {
        stop(nightly(launcher(stuck(), ":")));
    }

    /** Java itself then exits 1, which would read as a regression. */
    @Test
    void aJavaThatCannotStartIsNoRegressionAndTurnsTheOutputsRed() throws IOException {
        Path out = Files.createDirectory(folder.resolve("out"));
        Files.writeString(out.resolve("collbench.prom"), "collbench_check_failed 0\n");

        Outcome outcome = Launch.bench("--history", folder.resolve("history"), "--out", out)
                .program("../scripts/nightly")
                .env("COLLBENCH_JAR", Launch.JAR)
                .env("JAVA_TOOL_OPTIONS", "-XX:+NoSuchFlag")
                .run()
                .exits(3);

        assertThat(outcome.out()).isEqualTo("failed: the check gave no verdict and exited with status 1\n");
        assertRed();
    }

    @Test
    void aSweepWritesTheSameFormatsByItself() throws IOException {
        Path out = Files.createDirectory(folder.resolve("out"));

        Launch.bench(
                        "all_reduce -b 1K -e 1K -n 5 --min-busbw all_reduce:1K=1000000 --output",
                        out.resolve("junit.xml"),
                        "--output",
                        out.resolve("collbench.prom"),
                        "--output",
                        out.resolve("r.html"))
                .run()
                .exits(1);

        assertThat(out.resolve("r.html")).content().contains("data-chart");
        assertRed();
    }

    @Test
    void aSweepMeasuresTheSizesThatAreListed() {
        Path result = folder.resolve("r.json");

        Outcome outcome = Launch.bench("all_reduce --sizes 25K,3K,25K -n 5 -t 2 --backend threads --output", result)
                .run()
                .exits(0);

        assertThat(outcome.rows()).extracting(List::getFirst).containsExactly("3072", "25600");
        assertThat(requireNonNull(Outcome.result(result).method()).maxBytes()).isEqualTo(25600);
    }

    private void assertFails(String launcher, String verdict, String reason) throws IOException {
        String out = nightly(launcher).await().exits(1).out();

        assertThat(out)
                .startsWith(verdict)
                .contains(reason)
                .startsWith(checkAgain().exits(1).out().lines().findFirst().orElseThrow());
        assertThat(folder.resolve("out/report.html")).content().contains("<h1>Failed</h1>");
        assertRed();
    }

    /** A launch that takes so many times as long as those of the history, which this fills too. */
    private Path madeUp(double factor) throws IOException {
        RunResult.Builder run = MadeUp.night(0, _ -> 1);
        run.points.removeIf(point -> !point.collective().equals("all_reduce"));
        fillHistory(run.build(), 100);
        run.points.replaceAll(point -> MadeUp.point(point.collective(), point.bytes(), 100 * factor));
        return MadeUp.save(run, folder.resolve(factor + ".json"));
    }

    /** A line of shell that puts this file where the launch's last argument says. */
    private static String saves(Path result) {
        return "for output; do :; done; cp " + result + " \"$output\"";
    }

    private void assertRed() throws IOException {
        assertThat(folder.resolve("out/junit.xml")).content().contains("<failure");
        assertThat(folder.resolve("out/collbench.prom")).content().containsPattern("collbench_check_failed\\{.*} 1\n");
        Programs.checkMetrics(folder.resolve("out/collbench.prom"));
    }

    private void fillHistory(RunResult like, double timeUs) throws IOException {
        Path history = Files.createDirectories(folder.resolve("history"));
        for (int night = 0; night < 5; night++) {
            RunResult.Builder run = Runs.copyOf(like);
            run.startTime = "2020-01-0" + (night + 1) + "T00:00:00Z";
            run.points.replaceAll(point -> {
                Point.Builder usual = new Point.Builder(MadeUp.point(point.collective(), point.bytes(), timeUs));
                usual.calls = point.calls();
                return usual.build();
            });
            MadeUp.save(run, history.resolve(night + ".json"));
        }
    }

    /** Runs one of these two lines of shell. */
    private String launcher(String first, String retest) throws IOException {
        return "sh "
                + Files.writeString(
                        folder.resolve("launcher"),
                        "case \"$*\" in *--retest-of*) %s ;; *) %s ;; esac".formatted(retest, first));
    }

    private void forgetTonight() throws IOException {
        for (Path file : new HistoryFolder(folder.resolve("history")).files()) {
            if (file.getFileName().toString().contains("Z-")) {
                Files.delete(file);
            }
        }
    }

    private String stuck() {
        return "touch " + folder.resolve("started") + "; exec sleep 100";
    }

    /** Once it is {@link #stuck}. */
    private void stop(Running job) throws Exception {
        while (!Files.exists(folder.resolve("started")) && job.process().isAlive()) {
            Thread.sleep(20);
        }
        job.process().destroy();
        job.await().exits(1);
        assertRed();
    }

    private Outcome checkAgain() {
        return InProcess.bench("check", folder.resolve("out/run.json"), "--history", folder.resolve("history"));
    }

    private Running nightly(String launcher, String... sweepOptions) throws IOException {
        return nightly(List.of("--launcher", launcher), sweepOptions);
    }

    private Running nightly(List<String> options, String... sweepOptions) throws IOException {
        return nightly(
                options,
                Stream.concat(Stream.of(SWEEP.split(" ")), Stream.of(sweepOptions))
                        .toList());
    }

    private Running nightly(List<String> options, List<String> measuring) throws IOException {
        ProcessBuilder script = new ProcessBuilder(
                "../scripts/nightly",
                "--history",
                folder.resolve("history").toString(),
                "--out",
                folder.resolve("out").toString());
        script.command().addAll(options);
        script.command().add("--");
        script.command().addAll(measuring);
        script.environment().put("COLLBENCH_JAR", Launch.JAR.toString());
        // The script starts many short-lived JVMs.
        script.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        script.environment().put("UCX_NET_DEVICES", "lo");
        script.environment().put("OMPI_MCA_btl_tcp_if_include", "lo");
        script.environment().put("OMPI_MCA_oob_tcp_if_include", "lo");
        script.environment().put("OMPI_MCA_mpi_yield_when_idle", "1");
        return Programs.start(script);
    }
}
