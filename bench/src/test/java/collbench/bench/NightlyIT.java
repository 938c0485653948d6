package collbench.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import collbench.bench.analysis.Setup;
import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.bench.results.Runs;
import collbench.bench.testing.Launch;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import collbench.bench.testing.Running;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code scripts/nightly} from end to end, with real ranks. */
class NightlyIT {
    private static final String MPIRUN = "mpirun --oversubscribe --bind-to none --allow-run-as-root -np 2";

    @TempDir
    Path folder;

    @Test
    void theFirstNightIsRecordedAndASlowerOneIsARegression() throws IOException {
        Path text = folder.resolve("out/sweep.log");
        assertThat(nightly(MPIRUN).await().exits(5).out()).contains("needs 5 earlier runs", "Recorded as");
        RunResult first = Outcome.result(folder.resolve("out/run.json"));
        assertThat(first.points()).isNotEmpty().allMatch(point -> point.p99Us() != null);
        assertThat(folder.resolve("out/report.html")).content().contains("<h1>Too little history</h1>");

        RunResult printed = ResultFiles.read(text, Hints.NONE).getFirst();
        assertThat(Setup.of(printed, List.of())).isEqualTo(Setup.of(first, List.of()));
        assertThat(printed.points().getLast().p99Us())
                .isCloseTo(first.points().getLast().p99Us(), withinPercentage(1));

        // No launch on any machine is as fast as these nights, so the next real one must be a regression.
        for (int night = 0; night < 5; night++) {
            RunResult.Builder fast = Runs.copyOf(first);
            fast.startTime = "2020-01-0" + (night + 1) + "T00:00:00Z";
            fast.points.replaceAll(point -> MadeUp.point(point.collective(), point.bytes(), 0.001));
            MadeUp.save(fast, folder.resolve("history/" + night + ".json"));
        }
        assertThat(nightly(MPIRUN).await().exits(1).out()).startsWith("regression: all_reduce 1 KiB to 4 KiB");
        assertThat(folder.resolve("out/report.html")).content().contains("<h1>Regression</h1>", "History of 7 runs");
        assertRed();
    }

    @Test
    void aSweepThatDiesWithoutAFileTurnsTheOutputsRed() throws IOException {
        MadeUp.save(
                MadeUp.night(0, _ -> 1),
                Files.createDirectory(folder.resolve("out")).resolve("run.json"));

        assertThat(nightly("false").await().exits(1).out()).contains("left no result");

        assertThat(folder.resolve("history")).isEmptyDirectory();
        assertRed();
    }

    @Test
    void soDoesAJobThatIsStopped() throws Exception {
        Path started = folder.resolve("started");
        Path launcher = Files.writeString(folder.resolve("stuck"), "touch " + started + "; exec sleep 100");
        Running job = nightly("sh " + launcher);
        while (!Files.exists(started) && job.process().isAlive()) {
            Thread.sleep(20);
        }

        job.process().destroy();

        job.await().exits(1);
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

    private void assertRed() throws IOException {
        assertThat(folder.resolve("out/junit.xml")).content().contains("<failure");
        assertThat(folder.resolve("out/collbench.prom")).content().containsPattern("collbench_check_failed\\{.*} 1\n");
        Programs.checkMetrics(folder.resolve("out/collbench.prom"));
    }

    private Running nightly(String launcher) throws IOException {
        ProcessBuilder script = new ProcessBuilder(
                "../scripts/nightly",
                "--history",
                folder.resolve("history").toString(),
                "--out",
                folder.resolve("out").toString(),
                "--launcher",
                launcher,
                "--",
                "all_reduce",
                "-b",
                "1K",
                "-e",
                "4K",
                "-f",
                "2",
                "--time-per-point",
                "10");
        script.environment().put("COLLBENCH_JAR", Launch.JAR.toString());
        script.environment().put("UCX_NET_DEVICES", "lo");
        script.environment().put("OMPI_MCA_btl_tcp_if_include", "lo");
        script.environment().put("OMPI_MCA_oob_tcp_if_include", "lo");
        script.environment().put("OMPI_MCA_mpi_yield_when_idle", "1");
        return Programs.start(script);
    }
}
