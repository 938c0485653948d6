package collbench.bench.experiment.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import collbench.bench.gpu.StandIn;
import collbench.bench.results.trace.Traces;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.Groups;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag(Launch.SHARES_THE_MACHINE)
class ReplayIT {
    private static final String QUICK = "replay -n 2 --tail-samples 0";

    @TempDir
    Path folder;

    /** The stand-in logs each call as NCCL does, and that log is read as any other. */
    @Test
    void theLibraryGetsTheCallsAndGroupsOfTheTraceAndEveryFormatIsWritten() throws IOException {
        Path trace = Files.writeString(folder.resolve("<b>.log"), Traces.log());
        String outputs = Stream.of("json", "csv", "md", "html", "xml", "prom")
                .map(ending -> " --output " + output(ending))
                .collect(Collectors.joining());

        Outcome outcome = StandIn.HOST_CUDA
                .in(Launch.bench(QUICK + " --backend nccl" + outputs, trace).ranks(4))
                .env("NCCL_DEBUG", "INFO")
                .env("NCCL_DEBUG_SUBSYS", "INIT,COLL")
                .env(
                        "NCCL_DEBUG_FILE",
                        Files.createDirectory(folder.resolve("logs")).resolve("nccl.%p"))
                .run()
                .exits(0);

        assertThat(InProcess.bench("replay", "--dry-run", folder.resolve("logs"))
                        .exits(0)
                        .out())
                .containsPattern("all_reduce,float,1024,\\d+,4,1\n")
                .containsPattern("all_gather,\\w+,400,\\d+,2,2\n");
        RunResult run = Outcome.result(output("json"));
        assertThat(run.points())
                .extracting(Point::collective, Point::bytes, Point::calls, Point::groups, Point::wrong)
                .containsExactly(
                        tuple("all_reduce", 1024L, 2L, null, 0L), tuple("all_gather", 400L, 1L, new Groups(2, 2), 0L));
        assertThat(run.passTimeUs())
                .isEqualTo(2 * run.points().getFirst().timeUs()
                        + run.points().getLast().timeUs());
        assertThat(outcome.out().replace('\n', ' '))
                .contains("without the 2.5% of the bytes", "no overlap with compute");
        assertThat(output("md")).content().contains("One pass takes");
        assertThat(output("html")).content().contains("One pass takes").doesNotContain("<b>.log");
        assertThat(output("csv")).content().contains(",1,2,2," + run.passTimeUs());
        assertThat(output("xml")).content().contains("in groups of 2, 2 apart");
        assertThat(output("prom")).content().contains("group_size=\"2\"", "collective=\"workload_pass\"");
    }

    @Test
    void sendsAndReceivesKeepTheirType() throws IOException {
        Path log = folder.resolve("nccl.log");

        StandIn.HOST_CUDA
                .in(Launch.bench(QUICK + " --backend nccl -g 2", workload("sendrecv,int64,8000,1,2")))
                .env("NCCL_DEBUG", "INFO")
                .env("NCCL_DEBUG_SUBSYS", "INIT,COLL")
                .env("NCCL_DEBUG_FILE", log)
                .run()
                .exits(0);

        assertThat(InProcess.bench("replay", "--dry-run", log).exits(0).out()).contains("\nsendrecv,int64,8000,");
    }

    @Test
    void mpiSumsAsManyBytesOfFloatsAndWrongDataInOneGroupFailsTheRun() throws IOException {
        Outcome outcome = Launch.bench(QUICK + " --backend faulty", workload("all_reduce,bfloat16,4K,3,2"))
                .ranks(4)
                .withTestClasses()
                .env("FAULT", "flip 1 4096")
                .run()
                .exits(7);

        assertThat(outcome.out()).contains("all_reduce of bfloat16 runs on as many bytes of float");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            all_reduce,float,8,1,2                        | 2 | need a process for each rank
            all_reduce,float,8,1,3                        | 2 | start 3 or 6 ranks
            all_reduce,float,8,1;all_reduce,double,8T,1   | 3 | all_reduce of double at 8 TiB on all ranks: the memory holds
            """)
    void whatCannotRunIsRefusedBeforeAnyRow(String rows, int exit, String cause) throws IOException {
        Launch.bench(QUICK + " --backend threads -t 4", workload(rows.replace(';', '\n')))
                .run()
                .isRefused(exit, cause);
    }

    @Test
    void theResultNeverOverwritesTheWorkload() throws IOException {
        Path csv = workload("all_reduce,float,8,1");

        InProcess.bench("replay", csv, "--output", csv).isRefused(2, "would overwrite the workload");
        InProcess.bench("replay", csv, "--dry-run", "--output", output("csv")).isRefused(2, "> workload.csv");
    }

    private Path workload(String rows) throws IOException {
        return Files.writeString(folder.resolve("workload.csv"), "collective,type,bytes,calls,group_size\n" + rows);
    }

    private Path output(String ending) {
        return folder.resolve("run." + ending);
    }
}
