package collbench.bench.gpu;

import static collbench.bench.gpu.GpuLaunches.isRefused;
import static collbench.bench.gpu.GpuLaunches.passesTheContract;
import static collbench.bench.gpu.GpuLaunches.validates;
import static collbench.bench.gpu.StandIn.HOST_CUDA;
import static collbench.bench.gpu.StandIn.HOST_HIP;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both GPU backends, through their real JNI libraries, on runtimes whose devices are host memory. */
class StandInIT {
    private static final String QUICK = " -b 4K -e 4K -n 2 --tail-samples 2";

    @TempDir
    Path folder;

    @Test
    void rcclOfRocm7PassesTheContractOnOneMi300() {
        passesTheContract(rocm7(94, "--backend rccl"), "1 ranks, rccl");
    }

    @ParameterizedTest
    @ValueSource(ints = {90, 94})
    void fp8HasTheEncodingThatRcclHasOnThatGpu(int capability) {
        validates(rocm7(capability, "all_reduce --backend rccl -g 2 -d f8e4m3 -o prod" + QUICK));
    }

    @Test
    void rcclOfRocm5PassesTheContractOnThreeProcesses() {
        passesTheContract(
                HOST_HIP.in(Launch.bench("--backend rccl").ranks(3))
                        .env("STAND_IN_HIP_VERSION", 50_731_921)
                        .env("STAND_IN_NCCL_VERSION", 21_701),
                "3 ranks, rccl over socket (not used, shared memory within nodes), rocm memory");
    }

    @Test
    void ncclPassesTheContractOnV100sWithCuda11() {
        passesTheContract(cuda11(Launch.bench("--backend nccl").ranks(2)), "2 ranks, nccl");
    }

    @Test
    void ncclPassesTheContractOnTwoProcessesOfTwoGpus() {
        passesTheContract(HOST_CUDA.in(Launch.bench("--backend nccl -g 2 -R 1").ranks(2)), "4 ranks, nccl");
    }

    @Test
    void theResultNamesTheVisibleDevicesAndTheVersions() {
        Path json = folder.resolve("run.json");
        Outcome outcome = validates(HOST_HIP.in(Launch.bench(
                        "all_reduce --backend rccl -t 2 -G 2 --algorithm library,direct --transport ib" + QUICK
                                + " --output",
                        json))
                .env("STAND_IN_NETWORK", "IB")
                .env("ROCR_VISIBLE_DEVICES", "4,5,6")
                .env("HIP_VISIBLE_DEVICES", "2,0"));

        RunResult result = Outcome.result(json);
        assertThat(result.devices()).extracting(RankInfo::busId).containsExactly("0000:a6:00", "0000:a4:00");
        assertThat(result.libraries()).containsEntry("rocm", "6.4").containsEntry("rccl", "2.27.7");
        assertThat(result.transport()).startsWith("ib (");
        assertThat(outcome.out() + outcome.err()).doesNotContain("NCCL INFO");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fine", "host", "managed"})
    void buffersAreOfTheMemoryTypeThatIsAskedFor(String kind) {
        validates(
                HOST_HIP.in(Launch.bench("all_gather --backend rccl -b 1M -e 1M -n 1 --tail-samples 0 -R 1 -Y " + kind))
                        .env("STAND_IN_LARGE_BUFFERS_ARE", kind));
    }

    @Test
    void autoFindsTheGpuAndTheUsersLogGoesWhereItShould() throws IOException {
        Outcome outcome = validates(HOST_CUDA
                .in(Launch.bench("all_reduce -g 2 -y 1 -R 2 -x 1" + QUICK))
                .env("NCCL_DEBUG", "info")
                .env("NCCL_DEBUG_FILE", folder.resolve("nccl.%p.log")));

        assertThat(outcome.out()).contains("backend=nccl").doesNotContain("NCCL INFO");
        try (Stream<Path> logs = Files.list(folder)) {
            Path log = logs.findFirst().orElseThrow();
            assertThat(log.getFileName().toString()).matches("nccl\\.\\d+\\.log");
            assertThat(log).content().contains("Using network Socket", "window with flags 1");
        }
    }

    @Test
    void tasksThatEachSeeOneGpuUseIt() {
        Outcome outcome = validates(HOST_CUDA
                .in(Launch.bench("all_reduce --backend nccl" + QUICK).ranks(2))
                .wrapped("sh", "-c", "CUDA_VISIBLE_DEVICES=$((OMPI_COMM_WORLD_RANK + 2)) exec \"$@\"", "-"));

        assertThat(outcome.out()).contains("device  0 [0000:a2:00]", "device  0 [0000:a3:00]");
    }

    @Test
    void ranksThatShareAGpuAreNamed() {
        isRefused(
                HOST_CUDA.in(Launch.bench("--backend nccl -g 2").ranks(2)).env("STAND_IN_GPUS", 3),
                3,
                "ranks 0 and 3 share the GPU 0000:a0:00");
    }

    @Test
    void aFallBackToSocketsIsRefused() {
        isRefused(HOST_HIP.in(Launch.bench("--backend rccl --transport ofi").ranks(2)), 3, "--transport ofi", "Socket");
    }

    @Test
    void anOldLibraryRefusesWhatItLacks() {
        isRefused(cuda11(Launch.bench("--backend nccl -R 1")), 3, "-R 1 needs NCCL 2.19 or later, and this is 2.7.8");
        isRefused(cuda11(Launch.bench("--backend nccl -G 1 -e 8")), 3, "-G needs NCCL 2.9 or later");
    }

    @Test
    void anAsynchronousErrorEndsTheRun() {
        Outcome outcome = HOST_HIP.in(
                        Launch.bench("all_reduce --backend rccl -b 2K -e 4K -f 2 -n 2 -w 0 --tail-samples 0"))
                .env("STAND_IN_FAILS_AT", 4096)
                .run()
                .exits(3);

        assertThat(outcome.messages()).singleElement().asString().contains("RCCL failed", "remote process exited");
        assertThat(outcome.rows()).hasSize(1);
    }

    @Test
    void rocmAwareMpiPassesTheContract() {
        passesTheContract(
                HOST_HIP.withRocmInUcx(Launch.bench("--backend mpi --memory rocm --transport ucx")
                        .ranks(2)),
                "2 ranks, mpi over ucx, rocm memory");
    }

    @ParameterizedTest
    @CsvSource({
        "--backend rccl -g 2, 1",
        "--backend mpi --memory rocm --transport ucx, 2",
        "--backend threads --memory rocm -t 2, 1"
    })
    void theLibraryAndARingFollowDirectInOneLaunch(String words, int processes) {
        Path json = folder.resolve("run.json");
        Launch launch = Launch.bench(
                "all_reduce --algorithm direct,library,ring -b 64 -e 64 -n 1 --tail-samples 0 -O 1 " + words
                        + " --output",
                json);

        validates(HOST_HIP.withRocmInUcx(processes == 1 ? launch : launch.ranks(processes)));

        assertThat(Outcome.result(json).points())
                .extracting(Point::algorithm)
                .containsExactly("direct", "library", "ring");
    }

    @Test
    void anMpiThatIsNotGpuAwareIsRefused() {
        isRefused(HOST_HIP.in(Launch.bench("--backend mpi --memory rocm").ranks(2)), 3, "rocm");
    }

    private static Launch cuda11(Launch launch) {
        return HOST_CUDA
                .in(launch)
                .env("STAND_IN_CAPABILITY", 70)
                .env("STAND_IN_CUDA_VERSION", 11_000)
                .env("STAND_IN_NCCL_VERSION", 2708);
    }

    private static Launch rocm7(int capability, String words) {
        return HOST_HIP.in(Launch.bench(words))
                .env("STAND_IN_HIP_VERSION", 70_051_831)
                .env("STAND_IN_CAPABILITY", capability);
    }
}
