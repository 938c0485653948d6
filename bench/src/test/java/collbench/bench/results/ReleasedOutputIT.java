package collbench.bench.results;

import static collbench.bench.cli.ReleasedInterfaceTest.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that made the fixtures of release 0.1.0 still give what scripts found in them. */
class ReleasedOutputIT {
    @TempDir
    Path folder;

    @Test
    void aSweepPrintsTheSameTableAndStoresTheSameFields() throws IOException {
        Outcome sweep = Launch.bench(
                        "all_reduce,all_gather --backend mpi -b 1K -e 32K -f 32 --time-per-point 20ms"
                                + " --tail-samples 100 --label rack=a --output",
                        folder.resolve("sweep.json"),
                        "-J",
                        folder.resolve("nccl-tests.json"))
                .ranks(2)
                .run()
                .exits(0);

        assertThat(layout(sweep.out())).containsSubsequence(layout(Files.readString(RELEASED.resolve("sweep.log"))));
        for (String name : List.of("sweep.json", "nccl-tests.json")) {
            assertThat(fields(folder.resolve(name))).containsAll(fields(RELEASED.resolve(name)));
        }
    }

    @Test
    void aNewRunHasTheTimingMethodOfAnOldHistory() {
        Path night = folder.resolve("night.json");
        Launch.bench(
                        "all_reduce --backend threads -t 2 -b 1M -e 1M --time-per-point 20ms --tail-samples 0 --output",
                        night)
                .run()
                .exits(0);

        assertThat(setup(night)).isEqualTo(setup(RELEASED.resolve("night.json")));
    }

    /** Without the processor's model, which comes first. */
    private static String setup(Path run) {
        return InProcess.bench("check", run, "--history", RELEASED.resolve("history"))
                .out()
                .lines()
                .filter(line -> line.startsWith("Set-up: "))
                .map(line -> line.substring(line.indexOf("1 node")))
                .findFirst()
                .orElseThrow();
    }

    /** The lines that parsers know, without what was measured. */
    private static List<String> layout(String log) {
        return log.lines()
                .filter(line ->
                        line.matches("# (Collective|nThread|Using|Out of|Avg).*|#.*(place|size|\\(B\\)).*| +\\d.*"))
                .map(line -> line.replaceFirst("(bandwidth +:).*", "$1"))
                .map(line -> line.startsWith("#") ? line : line.substring(0, 52) + " and " + line.length() + " wide")
                .toList();
    }

    private static Set<String> fields(Path file) throws IOException {
        Set<String> fields = new TreeSet<>();
        addFields("", ResultJson.mapper().readTree(file.toFile()), fields);
        // These depend on the machine.
        fields.removeIf(field -> field.matches("/(settings|warnings)/.*"));
        return fields;
    }

    private static void addFields(String path, JsonNode node, Set<String> fields) {
        fields.add(path + " " + node.getNodeType());
        if (node.isObject()) {
            node.forEachEntry((name, value) -> addFields(path + "/" + name, value, fields));
        } else {
            node.forEach(element -> addFields(path + "/*", element, fields));
        }
    }
}
