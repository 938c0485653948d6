package collbench.bench.gpu;

import static collbench.bench.gpu.LibraryChoiceIT.choices;
import static collbench.bench.gpu.NvidiaIT.asHosts;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library's choice, the tuner plugin and {@code tune} on real NCCL 2.24 or later. Ranks share the GPU, so no time counts. */
class NvidiaTuningIT {
    private static final String SWEEP = "all_reduce --backend nccl --sizes 1K,4M -n 3 --tail-samples 0 -A 1";

    @TempDir
    Path folder;

    @BeforeEach
    void needsAGpu() {
        new NvidiaIT().needsAGpu();
    }

    @Test
    void theChoiceIsLearntAndStaysOutOfTheUsersLog() {
        Outcome outcome =
                asHosts(2, SWEEP + " -G 1").env("NCCL_DEBUG", "INFO").run().exits(0);

        assertThat(choices(outcome))
                .hasSize(2)
                .allMatch(choice -> choice.matches("(RING|TREE) (LL|LL128|SIMPLE) \\d+"));
        assertThat(outcome.out()).contains("Init COMPLETE").doesNotContain("Bytes ->");
    }

    @Test
    void tuneRunsToItsEndAndNcclFollowsARuleThroughThePlugin() throws IOException {
        Path rules = folder.resolve("rules.csv");
        Outcome tuned = asHosts(2, "tune all_reduce,all_gather --backend nccl -b 64K -e 128K --rules " + rules)
                .limit(Duration.ofMinutes(5))
                .run()
                .exits(0);
        assertThat(tuned.out()).contains("NCCL_TUNER_CONFIG_FILE=" + rules);
        assertThat(rules).content().contains("NCCL 2.");

        List<String> own = choices(asHosts(2, SWEEP).run().exits(0));
        assertThat(choices(withRules(""))).isEqualTo(own);
        assertThat(choices(withRules("allreduce,0,2048,ring,simple,1,2,2\nallreduce,2049,-1,tree,ll,1,2,2\n")))
                .containsExactly("RING SIMPLE 1", "TREE LL 1")
                .isNotEqualTo(own);
        Outcome malformed = withRules("allreduce,0,nonsense\n");
        assertThat(choices(malformed)).isEqualTo(own);
        assertThat(malformed.err().lines().filter(line -> line.startsWith("collbench tuner: warning")))
                .hasSize(2);
    }

    /** It exits 0 only if the data is right. */
    private Outcome withRules(String text) throws IOException {
        Launch sweep = asHosts(2, SWEEP)
                .env("NCCL_TUNER_PLUGIN", folder.resolve("libnccl-tuner-collbench.so"))
                .env("NCCL_TUNER_CONFIG_FILE", Files.writeString(folder.resolve("test.csv"), text));
        return sweep.run().exits(0);
    }
}
