package collbench.bench.gpu;

import static collbench.bench.gpu.GpuLaunches.isRefused;
import static collbench.bench.gpu.GpuLaunches.passesTheContract;
import static collbench.bench.gpu.GpuLaunches.validates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.Named;
import collbench.core.backend.MemoryProvider;
import java.io.IOException;
import java.util.Optional;
import java.util.ServiceLoader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Everything that needs a real NVIDIA GPU. One is enough: ranks share it where there are too few. */
class NvidiaIT {
    private static final String QUICK = " -n 3 --tail-samples 3";

    @BeforeEach
    void needsAGpu() {
        Optional<String> missing = Named.find(
                        "memory",
                        "cuda",
                        ServiceLoader.load(MemoryProvider.class).stream()
                                .map(ServiceLoader.Provider::get)
                                .toList())
                .unavailable();
        assumeTrue(missing.isEmpty(), missing::orElseThrow);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void ncclPassesTheContract(int ranks) {
        passesTheContract(asHosts(ranks, "--backend nccl"), ranks + " ranks, nccl");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void cudaAwareMpiPassesTheContract(int ranks) throws IOException {
        Process info = new ProcessBuilder("ompi_info", "--parsable", "--all").start();
        assumeTrue(
                info.inputReader().readAllAsString().contains("mpi_built_with_cuda_support:value:true"),
                "the MPI on the PATH was built without CUDA");
        passesTheContract(Launch.bench("--backend mpi --memory cuda").ranks(ranks), ranks + " ranks, mpi");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theRocmBackendPassesTheContractOverCuda(int ranks) {
        passesTheContract(StandIn.HIP_ON_CUDA.in(asHosts(ranks, "--backend rccl")), ranks + " ranks, rccl");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "all",
                "all_reduce,alltoall -G 2",
                "all_reduce -y 1 -R 1 -m 2",
                "all_reduce -R 2 -x 1",
                "all_reduce -d all -o all -u 1"
            })
    void oneRankSweeps(String words) {
        validates(Launch.bench(words + " --backend nccl -b 8 -e 8M -f 1024" + QUICK));
    }

    @Test
    void aMessageBeyondFourGibibytesArrives() {
        validates(Launch.bench("broadcast --backend nccl -d int8 -b 4100M -e 4100M" + QUICK));
    }

    @Test
    void twoRanksSweepOverTheSocketsThatWereAskedFor() {
        Outcome outcome = validates(asHosts(2, "all_reduce --backend nccl --transport socket -G 1 -b 1M -e 1M" + QUICK)
                .env("NCCL_DEBUG", "VERSION"));

        assertThat(outcome.out())
                .contains("transport=socket ", "NCCL version 2.")
                .doesNotContain("NCCL INFO", "not used");
    }

    @Test
    void ranksThatShareAGpuAreNamed() {
        isRefused(
                Launch.bench("--backend nccl").ranks(2).env("NCCL_TESTS_DEVICE", 0), 3, "ranks 0 and 1 share the GPU");
    }

    /** NCCL lets ranks share a GPU if each claims a host of its own. They then talk over loopback. */
    private static Launch asHosts(int ranks, String words) {
        return Launch.bench(words)
                .ranks(ranks)
                .env("NCCL_IB_DISABLE", 1)
                .wrapped("sh", "-c", "NCCL_HOSTID=host$OMPI_COMM_WORLD_RANK exec \"$@\"", "-");
    }
}
