package collbench.bench.gpu;

import static collbench.bench.gpu.StandIn.HOST_CUDA;
import static collbench.bench.gpu.StandIn.HOST_HIP;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.LibraryChoice;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the stand-ins for NCCL and RCCL choose: how a sweep learns it, and how rules change it. */
class LibraryChoiceIT {
    private static final String QUICK = " -b 16K -e 32K -n 2 --tail-samples 0";

    @TempDir
    Path folder;

    /** This version keeps its subsystems over a reset, unless they are named. */
    @Test
    @Tag(Launch.SHARES_THE_MACHINE)
    void theChoiceIsLoggedForOneCallAPointAndNotIntoTheUsersLog() {
        Path log = folder.resolve("nccl.log");
        Outcome outcome = HOST_CUDA
                .in(Launch.bench("all_gather,alltoall -t 2 -g 1 -A 1" + QUICK))
                .env("STAND_IN_NCCL_VERSION", 22_602)
                .env("STAND_IN_TRACE", 1)
                .env("NCCL_DEBUG", "INFO")
                .env("NCCL_DEBUG_FILE", log)
                .run()
                .exits(0);

        assertThat(choices(outcome)).containsExactly("RING LL 1", "RING SIMPLE 2", "N/A N/A N/A", "N/A N/A N/A");
        // Two ranks, two sizes and two placements.
        assertThat(outcome.err().lines().filter(line -> line.endsWith("choice told")))
                .hasSize(8);
        assertThat(log).content().contains("Init COMPLETE").doesNotContain("Bytes ->");
    }

    /** Before version 2.27, switching the log is a risk that a plain sweep does not take. */
    @ParameterizedTest
    @Tag(Launch.SHARES_THE_MACHINE)
    @CsvSource({"22803,'',2", "22803,-A 0,0", "22602,'',0"})
    void aPlainSweepRecordsItWhereThatIsSafe(int version, String flag, int calls) {
        Path json = folder.resolve("run.json");
        Outcome outcome = HOST_CUDA
                .in(Launch.bench(
                        ("all_gather -g 2 -O 1 -b 16K -e 16K -n 2 --tail-samples 0 " + flag).strip() + " --output",
                        json))
                .env("STAND_IN_NCCL_VERSION", version)
                .env("STAND_IN_TRACE", 1)
                .run()
                .exits(0);

        assertThat(outcome.err().lines().filter(line -> line.endsWith("choice told")))
                .hasSize(calls);
        assertThat(Outcome.result(json).points().getFirst().libraryChoice())
                .isEqualTo(calls == 0 ? null : new LibraryChoice("RING", "LL", 1));
        assertThat(json).content().doesNotContain("cliffs");
    }

    @Test
    void aCliffHasTheChoiceOnEachSideAndAddsNoPoint() {
        Path json = folder.resolve("run.json");
        Outcome outcome = HOST_HIP.in(
                        Launch.bench("all_reduce --backend rccl -g 2 --refine" + QUICK + " --output", json))
                .env("STAND_IN_SLOW_PROTOCOL", 2)
                .run()
                .exits(0);

        RunResult result = Outcome.result(json);
        assertThat(result.points())
                .extracting(point -> requireNonNull(point.libraryChoice()).scheme())
                .containsExactly("TREE LL", "TREE LL", "RING SIMPLE", "RING SIMPLE");
        assertThat(result.cliffs()).anySatisfy(cliff -> {
            assertThat(List.of(cliff.fromBytes(), cliff.toBytes())).containsExactly(24_576L, 25_088L);
            assertThat(cliff.fromChoice()).hasToString("TREE LL, 1 channel");
            assertThat(cliff.toChoice()).hasToString("RING SIMPLE, 1 channel");
        });
        assertThat(outcome.out()).contains("# Cliff: all_reduce (float, sum) is ", "slower at 24.5 KiB than at 24 KiB");
    }

    @Test
    void tuneWritesRulesThatTheLibraryThenFollows() throws IOException {
        Path rules = folder.resolve("rules.csv");
        Path plugin = folder.resolve("libnccl-tuner-collbench.so");
        Outcome tuned = nccl228(Launch.bench("tune all_gather -b 8K -e 16K --rules", rules))
                .env("NCCL_PROTO", "LL,Simple")
                .run()
                .exits(0);

        assertThat(tuned.out() + tuned.err())
                .contains("NCCL_TUNER_PLUGIN=" + plugin, "NCCL_TUNER_CONFIG_FILE=" + rules)
                .contains("ring/ll128", "NCCL does not offer it here", "NCCL_PROTO=LL,Simple limits the default")
                .doesNotContain("tuner_plugin_path");
        assertThat(Files.readAllLines(rules))
                .filteredOn(line -> !line.startsWith("#"))
                .isNotEmpty()
                .allMatch(line -> line.matches("allgather,\\d+,\\d+,ring,simple,-?\\d+,1,2"));

        Outcome after = nccl228(Launch.bench("all_gather,all_reduce -A 1 -b 16K -e 16K -n 2 --tail-samples 0"))
                .env("NCCL_TUNER_PLUGIN", plugin)
                .env("NCCL_TUNER_CONFIG_FILE", rules)
                .run()
                .exits(0);
        assertThat(choices(after))
                .satisfiesExactly(
                        ruled -> assertThat(ruled).startsWith("RING SIMPLE"),
                        free -> assertThat(free).isEqualTo("TREE LL 1"));
    }

    private static Launch nccl228(Launch launch) {
        return HOST_CUDA
                .in(launch.ranks(2))
                .env("STAND_IN_NCCL_VERSION", 22_803)
                .env("STAND_IN_SLOW_PROTOCOL", 0);
    }

    /** The columns of {@code -A}. */
    static List<String> choices(Outcome outcome) {
        return outcome.rows().stream()
                .map(row -> String.join(" ", row.subList(row.size() - 3, row.size())))
                .toList();
    }
}
