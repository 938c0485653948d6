package collbench.bench.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Outcome;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code certify} on a real NVIDIA GPU. One is enough, and shows that no figure of a link is made up from it. */
class CertifyNvidiaIT {
    @TempDir
    Path folder;

    @BeforeEach
    void needsAGpu() {
        new NvidiaIT().needsAGpu();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void oneGpuGivesItsInventoryAndNeverAPass(int ranks) {
        Path json = folder.resolve("run.json");

        Outcome outcome = NvidiaIT.asHosts(ranks, "certify --backend nccl --output " + json)
                .env("CUDA_VISIBLE_DEVICES", 0)
                .env("NCCL_TESTS_DEVICE", 0)
                .run();

        RunResult run = Outcome.result(json);
        // doctor may find fault with the machine that runs the test.
        outcome.exits(run.findings().getFirst().kind() == Finding.Kind.FAULT ? 1 : 5);
        assertThat(run.findings().getLast().text()).contains(ranks == 1 ? "one rank has no link" : "ranks share a GPU");
        assertThat(run.checks()).isEmpty();
        assertThat(run.certificate().unjudged()).hasSize(ranks == 1 ? 0 : 1).allMatch(check -> check.measuredGbS() > 0);
        Map<String, String> parts = run.certificate().inventory().getFirst().parts();
        assertThat(parts.get("ranks on a host")).startsWith(ranks + " x NVIDIA");
        assertThat(parts.get("GPU driver")).matches("\\d+\\.[\\d.]+");
        assertThat(parts).containsKey("GPU firmware");
    }
}
