package collbench.bench.experiment.soak;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.cli.Main;
import collbench.bench.gpu.StandIn;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Running;
import collbench.bench.testing.SysfsTree;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.SoakLog;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import collbench.launcher.Launcher;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SoakIT {
    /** A busy machine holds a rank up at times, which is a true stall, but not what these tests are about. */
    private static final String LENIENT = " --max-stall 20s";

    /** A soak in a JVM whose collector has millions of objects to go through, again and again. */
    public static final class WithFullHeap {
        @SuppressWarnings("JdkObsolete") // Slow to collect, which is the point.
        private static final List<Boolean> BALLAST = new LinkedList<>();

        public static void main(String[] arguments) throws Exception {
            Launcher.restart(arguments);
            while (BALLAST.size() < 6_000_000) {
                BALLAST.add(true);
            }
            Thread.ofPlatform().daemon().start(() -> {
                while (true) {
                    LockSupport.parkNanos(1_000_000_000);
                    System.gc();
                }
            });
            Main.main(arguments);
        }
    }

    @TempDir
    Path folder;

    @Test
    void aSoundSoakPassesWithoutALauncher() {
        Outcome outcome = soak("-t 2 -b 1K -e 2K --duration 2s" + LENIENT).run().exits(0);

        RunResult run = result();
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.stalls()).isEmpty();
        assertThat(run.points())
                .extracting(point -> point.collective() + " " + point.bytes() + " " + point.wrong())
                .containsExactly("all_reduce 1024 0", "all_reduce 2048 0", "all_gather 1024 0", "all_gather 2048 0");
        assertThat(run.points()).allMatch(point -> point.maxUs() >= point.tail().minUs());
        assertThat(run.soak().elapsedS()).isGreaterThanOrEqualTo(2);
        assertThat(run.soak().timeline().getFirst().points()).hasSize(4);
        assertThat(outcome.out()).contains(run.soak().coverage());
    }

    /** It also shows that a launcher's SIGTERM leaves the stalls in the result. The seed freezes both ranks. */
    @Test
    void eachFreezeIsNamed() {
        assertThat(script("soak-freezes", 4, 2, "-b", "256K").exits(0).out()).contains("4 of 4 right");
    }

    @Test
    void aSoakAndAReplayAreMeasuredBesideTheSweep() {
        Outcome outcome = script("against-sweep", 2, "1K").exits(0);

        assertThat(outcome.out())
                .containsPattern("1K +soak / sweep \\d+\\.\\d{3} ")
                .containsPattern("1K +replay / sweep \\d+\\.\\d{3} ");
    }

    /** Two seconds are too few to judge the memory by, but a file left open in each round would show. */
    @Test
    void roundsLeaveNoFilesOpen() {
        List<Integer> openFiles = script("soak-memory", 2, "-b", "1K").rows().stream()
                .map(row -> Integer.parseInt(row.getLast()))
                .toList();

        assertThat(openFiles).hasSize(20);
        assertThat(Collections.min(openFiles.subList(15, 20))).isLessThanOrEqualTo(openFiles.getFirst() + 2);
    }

    @Test
    void wrongDataEndsItAtOnce() {
        soak("all_reduce --backend faulty -b 1K -e 2K --duration 1h" + LENIENT)
                .ranks(2)
                .env("FAULT", "flip 1 2K")
                .withTestClasses()
                .run()
                .exits(7);

        assertThat(result().status()).isEqualTo(Status.WRONG_DATA);
        assertThat(result().findings().getFirst().text()).contains("2048 bytes", "rank 1");
    }

    @Test
    void aKilledFirstRankLeavesWhatWasFound() {
        SysfsTree sysfs = new SysfsTree(folder.resolve("sys")).h100();
        Running job = sysfs.in(soak("all_reduce -b 1K --duration 1h" + LENIENT).ranks(2))
                .start();
        job.awaitOutput("# Soaking");
        sysfs.set("mlx5_4", "counters/symbol_error", 12);
        job.awaitOutput("symbol_error \\+12");
        ProcessHandle.of(result().devices().getFirst().pid()).orElseThrow().destroyForcibly();
        job.await();

        RunResult run = result();
        assertThat(run.status()).isEqualTo(Status.INCOMPLETE);
        assertThat(run.findings())
                .extracting(Finding::kind)
                .containsExactly(Finding.Kind.INTERRUPTED, Finding.Kind.HARDWARE_ERRORS);
        assertThat(run.findings().getLast().text()).endsWith("mlx5_4:1 symbol_error +12");
        assertThat(run.soak().timeline()).isNotEmpty();
    }

    @Test
    void aSickGpuIsNamed() {
        StandIn.HOST_HIP
                .in(soak("all_reduce --backend rccl -g 2 -b 4K --duration 1s" + LENIENT))
                .env("STAND_IN_SICK_GPU", 1)
                .run()
                .exits(1);

        RunResult run = result();
        assertThat(run.findings()).allMatch(finding -> finding.text().contains("GPU 0000:a1:00 link_errors +"));
        assertThat(run.soak().gpus())
                .extracting(SoakLog.Gpu::sensors)
                .extracting(sensors -> sensors.maxTemperatureC() + " " + sensors.throttling())
                .containsExactly("55 []", "91 [thermal]");
    }

    @Test
    void theCollectorsPausesAreNotBlamedOnTheFabric() {
        soak("all_reduce -b 1K --duration 3s --max-stall 60ms")
                .main(WithFullHeap.class)
                .run();

        assertThat(result().soak().jvmPauses()).isPositive();
    }

    private static Outcome script(String name, Object... arguments) {
        return Launch.bench("", arguments)
                .env("LAUNCHER", "")
                .program("../scripts/benchmarks/" + name)
                .run();
    }

    private Launch soak(String words) {
        return Launch.bench("soak " + words + " --output", folder.resolve("soak.json"));
    }

    private RunResult result() {
        return Outcome.result(folder.resolve("soak.json"));
    }
}
