package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.ResultJson;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbCommandTest {
    @TempDir
    Path folder;

    @Test
    void eachSideGoesFirstInHalfThePairs() {
        Random random = new Random(1);
        Set<List<Integer>> orders = new HashSet<>();
        for (int trial = 0; trial < 20; trial++) {
            List<Integer> order = AbCommand.balancedOrder(8, random);
            orders.add(order);

            assertThat(IntStream.range(0, 8).map(pair -> order.get(2 * pair) + order.get(2 * pair + 1)))
                    .containsOnly(1);
            assertThat(IntStream.range(0, 8).map(pair -> order.get(2 * pair)).sum())
                    .isEqualTo(4);
        }
        assertThat(orders).hasSizeGreaterThan(10);
    }

    @Test
    void namesTheSlowerCommandAndWhatDiffersAndKeepsEveryRun() throws IOException {
        Outcome outcome = ab(printing("a", 1, "2.27.7"), "HF_TOKEN=abc " + printing("b", 1.2, "2.28.3"), "--runs", 5);

        assertThat(outcome.exits(0).out())
                .startsWith("b (node0, node1) is 20% slower from 64 B to 1 GiB in all_")
                .contains("2.27.7", "2.28.3", "HF_TOKEN=***")
                .doesNotContain("abc");
        assertThat(bench(
                                "compare",
                                "--group",
                                "a=" + folder.resolve("out/a"),
                                "--group",
                                "b=" + folder.resolve("out/b"))
                        .out())
                .startsWith(outcome.out().lines().findFirst().orElseThrow())
                .contains("5 runs in");
        assertThat(ab("true", "true").exits(2).err()).contains("already holds runs");
    }

    @Test
    void reportsEachWayThatALaunchFails() throws IOException {
        String flaky = "n=$(ls " + folder + "/out/stderr | grep -c b-); case $n in"
                + " 2) echo 'no route to node1' >&2; exit 9;; 3) echo hello;; 4) exec sleep 600;; *) "
                + printing("b", 1, "2.27.7") + ";; esac";

        JsonNode json = ResultJson.mapper()
                .readTree(ab(printing("a", 1, "2.27.7"), flaky, "--runs", 6, "--timeout", "3s", "--format", "json")
                        .exits(0)
                        .out());

        assertThat(json.get("groups").findValuesAsText("runs")).containsExactly("6", "3");
        assertThat(json.get("warnings")).hasSize(3);
        assertThat(json.get("warnings").toString())
                .contains("exit status 9; it said: no route to node1", "not the output of", "ran past --timeout");
        assertThat(folder.resolve("out/failed").toFile().list()).hasSize(3);
    }

    @Test
    void givesUpOnACommandThatOnlyFails() throws IOException {
        assertThat(ab(printing("a", 1, "2.27.7"), "no-such-benchmark").exits(3).err())
                .contains("exit status 127", "every launch of b has failed");
        assertThat(folder.resolve("out/failed").toFile().list()).hasSize(3);
    }

    private Outcome ab(String a, String b, Object... more) {
        return bench(Stream.concat(Stream.of("ab", "--a", a, "--b", b, "--out", folder.resolve("out")), Stream.of(more))
                .toArray());
    }

    /** A command that prints another made-up launch each time. */
    private String printing(String name, double factor, String version) throws IOException {
        Path launches = Files.createDirectories(folder.resolve(name));
        Random random = new Random(name.hashCode());
        for (int launch = 0; launch < 7; launch++) {
            RunResult.Builder run = MadeUp.night(0, _ -> factor * Math.exp(0.005 * random.nextGaussian()));
            run.libraries.put("nccl", version);
            MadeUp.save(run, launches.resolve("" + launch));
        }
        return "cd " + launches + " && next=$(ls | head -1) && cat $next && rm $next";
    }
}
