package collbench.bench.experiment.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.gpu.StandIn;
import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The flags that rccl-tests adds to those of nccl-tests, in real launches. */
class RcclFlagsIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"0, true, csv", "1, false, json"})
    void onePlacementReachesEveryOutputAndIsReadBack(int flag, boolean inPlace, String format) throws IOException {
        Outcome sweep = Launch.bench(
                        "all_reduce --backend mpi -b 1K -e 2K -n 2 --tail-samples 5 -A 0 --memory_report 1 -O " + flag
                                + " -Z " + format + " -X rccl -J nccl.json --output run.json --output run.csv"
                                + " --output run.hlog --output run.xml --output run.prom --output run.html")
                .ranks(2)
                .under("env", "--chdir", folder.toString())
                .run()
                .exits(0);
        Path log = Files.writeString(folder.resolve("run.log"), sweep.out());

        assertThat(sweep.rows())
                .hasSize(2)
                .allSatisfy(row -> assertThat(row).hasSize(9).endsWith("0"));
        assertThat(sweep.out())
                .contains(inPlace ? "in-place" : "out-of-place", "# memory used: ")
                .doesNotContain(inPlace ? "out-of-place" : "in-place", inPlace ? "out of place" : "in place");
        for (String name : List.of("run.json", "run.log", "nccl.json", "rccl")) {
            RunResult run = read(name);
            assertThat(run.status()).as(name).isEqualTo(Status.OK);
            assertThat(run.ranks()).as(name).isEqualTo(2);
            assertThat(run.points()).extracting(Point::bytes).as(name).containsExactly(1024L, 2048L);
            assertThat(run.points())
                    .as(name)
                    .allMatch(point ->
                            point.inPlace() == inPlace && point.collective().equals("all_reduce"));
        }
        assertThat(read("run.log").points()).allMatch(point -> point.p50Us() != null);
        assertThat(Files.readAllLines(folder.resolve("run.csv"))).hasSize(3);
        assertThat(folder.resolve("run.hlog")).content().contains(inPlace ? "2048/in_place" : "2048/out_of_place");
        assertThat(folder.resolve("run.xml")).content().contains("all_reduce");
        assertThat(folder.resolve("run.prom")).content().contains("in_place=\"" + inPlace);
        assertThat(folder.resolve("run.html")).content().contains("data-chart");

        Path json = folder.resolve("run.json");
        assertThat(InProcess.bench("export", log).exits(0).out()).hasLineCount(3);
        assertThat(InProcess.bench("compare", json, log).exits(0).out()).contains("all_reduce", "2 KiB");
        InProcess.bench("check", json, "--history", folder.resolve("history"), "--record")
                .exits(5);
        InProcess.bench("check", json, "--min-busbw", "all_reduce:2K=0.000001").exits(0);
        InProcess.bench("report", json, log, "--output", folder.resolve("both.html"))
                .exits(0);
        assertThat(folder.resolve("both.html")).content().contains("data-chart");
    }

    @Test
    void aRotatingTensorAndAFlushGiveRightDataAndASetUpOfTheirOwn() throws IOException {
        Outcome sweep = onAmd(
                        "all_reduce -g 2 -b 1K -e 1K -n 3 -m 2 -G 2 -E 1 -F 4 -u 1 --tail-samples 2 --output",
                        folder.resolve("run.json"),
                        "-J",
                        folder.resolve("nccl.json"))
                .env("STAND_IN_LOG_LAUNCHES", 1)
                .run()
                .exits(0);
        Files.writeString(folder.resolve("run.log"), sweep.out());

        assertThat(sweep.rows())
                .singleElement()
                .satisfies(row -> assertThat(List.of(row.get(8), row.get(12))).containsOnly("0"));
        // The stand-in has two compute units.
        assertThat(sweep.err())
                .contains("launch flushInstructionCache 120 x 64 on 0", "launch flushInstructionCache 120 x 64 on 1");
        assertThat(sweep.warnings()).anyMatch(warning -> warning.contains("-u 1 misaligns the buffers"));
        for (String name : List.of("run.json", "run.log", "nccl.json")) {
            assertThat(InProcess.bench(
                                    "check",
                                    folder.resolve(name),
                                    "--history",
                                    Files.createDirectories(folder.resolve("history")))
                            .exits(5)
                            .out())
                    .as(name)
                    .contains(" -F 4 -E 1");
        }
    }

    @Test
    void withoutTheFlagNothingIsFlushed() {
        Outcome sweep = onAmd("all_gather -g 1 -b 1K -e 1K -n 1 -F 0 -E 0 -d fp8_e4m3 --tail-samples 0")
                .env("STAND_IN_LOG_LAUNCHES", 1)
                .run()
                .exits(0);

        assertThat(sweep.err()).contains("launch ").doesNotContain("flushInstructionCache");
        assertThat(sweep.rows().getFirst()).contains("f8e4m3");
    }

    @Test
    void ourOwnAlgorithmsTakeARotatingTensor() {
        Outcome sweep = Launch.bench(
                        "all_reduce --backend threads -t 2 --algorithm ring,direct -b 256K -e 256K -n 4 -E 1 --tail-samples 3")
                .run()
                .exits(0);

        assertThat(sweep.rows()).hasSize(2).allSatisfy(row -> assertThat(row).endsWith("0"));
    }

    @Test
    void aFlushIsRefusedOnOtherMemory() {
        Launch.bench("all_reduce --backend mpi -e 8 -F 1").ranks(2).run().isRefused(2, "-F ", "only with rocm memory");
        StandIn.HOST_CUDA
                .in(Launch.bench("all_reduce --backend nccl -g 1 -e 8 -F 1"))
                .run()
                .isRefused(2, "-F ", "only with rocm memory");
    }

    @Test
    void aPauseLongerThanTheTimeoutIsNoStall() {
        Path json = folder.resolve("run.json");
        Launch.bench("all_reduce --backend threads -e 8 -n 1 --tail-samples 0 -T 3 -q 4500000 --output", json)
                .run()
                .exits(0);

        RunResult run = Outcome.result(json);
        assertThat(Duration.between(Instant.parse(run.startTime()), Instant.parse(run.endTime())))
                .isGreaterThanOrEqualTo(Duration.ofMillis(4500));
    }

    private static Launch onAmd(String words, Object... more) {
        return StandIn.HOST_HIP.in(Launch.bench("--backend rccl " + words, more));
    }

    private RunResult read(String name) {
        return ResultFiles.read(folder.resolve(name), Hints.NONE).getFirst();
    }
}
