package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.ResultJson;
import collbench.bench.testing.Outcome;
import collbench.core.ExitStatus;
import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Sites keep files and scripts for years. The fixtures are what release 0.1.0 wrote, and are never edited. */
public class ReleasedInterfaceTest {
    public static final Path RELEASED = Path.of("src/test/resources/released/0.1.0");

    @ParameterizedTest
    @ValueSource(strings = {"sweep.json", "locate.json", "night.json"})
    void aResultOpensWithEveryField(String name) throws IOException {
        Path file = RELEASED.resolve(name);
        String exported = bench("export", "--format", "json", file).exits(0).out();

        assertKept(
                name,
                ResultJson.mapper().readTree(file.toFile()),
                ResultJson.mapper().readTree(exported));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sweep.json", "sweep.log", "nccl-tests.json"})
    void aSweepExportsTheSameColumnsWithTheSameValues(String name) throws IOException {
        List<NamedCsvRecord> released = records(Files.readString(RELEASED.resolve(name + ".csv")));
        List<NamedCsvRecord> current =
                records(bench("export", RELEASED.resolve(name)).exits(0).out());

        List<String> columns = released.getFirst().getHeader();
        // Labels differ from run to run, so no script can count on their place.
        assertThat(current.getFirst().getHeader())
                .startsWith(columns.stream()
                        .filter(column -> !column.startsWith("label_"))
                        .toArray(String[]::new));
        assertThat(current).hasSameSizeAs(released);
        for (int row = 0; row < released.size(); row++) {
            for (String column : columns) {
                // That layout holds a local time, with no zone.
                if (!(name.equals("nccl-tests.json") && column.equals("start_time"))) {
                    assertThat(current.get(row).getField(column))
                            .as("%s in row %d", column, row)
                            .isEqualTo(released.get(row).getField(column));
                }
            }
        }
    }

    @Test
    void aHistoryKeepsItsRunsAndItsAcceptedLevel() {
        Outcome verdict = bench("check", RELEASED.resolve("night.json"), "--history", RELEASED.resolve("history"));

        // The release passed this night, though these runs are too noisy to show a slowdown of 50%.
        assertThat(verdict.exits(5).out()).contains("cannot tell", "6 earlier runs", "new firmware");
        assertThat(verdict.err()).doesNotContain("skipped");
    }

    /** A history knows a run by a digest of its JSON, so a new field must stay out of a run that never had it. */
    @Test
    void aRunThatTheReleaseRecordedIsNotRecordedTwice(@TempDir Path history) throws IOException {
        String name = "20261226T072355Z-47cf347ed6f4.json";
        Path recorded = Files.copy(RELEASED.resolve("history").resolve(name), history.resolve(name));

        bench("check", RELEASED.resolve("history").resolve(name), "--history", history, "--record")
                .exits(5);

        assertThat(history.toFile().listFiles()).containsExactly(recorded.toFile());
    }

    @Test
    void aSweepAndASurveyMakeAPage(@TempDir Path folder) {
        Path page = folder.resolve("page.html");

        bench("report", RELEASED.resolve("sweep.json"), RELEASED.resolve("locate.json"), "--output", page)
                .exits(0);

        assertThat(page).content().contains("all_gather", "node4");
    }

    /** A line holds a command, the number of values that the flag takes, and the flag's names. */
    @Test
    void everyCommandKeepsItsFlags() throws IOException {
        assertThat(words("flags.txt")).isNotEmpty().allSatisfy(line -> {
            Object command = line.getFirst().equals("sweep")
                    ? new SweepCommand()
                    : Commands.BY_NAME.get(line.getFirst()).get();
            OptionSpec option =
                    new CommandLine(command).getCommandSpec().optionsMap().get(line.get(2));

            assertThat(option).isNotNull();
            assertThat(option.arity()).hasToString(line.get(1));
            assertThat(option.names()).containsAll(line.subList(2, line.size()));
        });
    }

    @Test
    void exitStatusesKeepTheirNumbers() throws IOException {
        assertThat(words("exit-statuses.txt"))
                .isNotEmpty()
                .allSatisfy(line ->
                        assertThat(ExitStatus.valueOf(line.get(0)).code()).isEqualTo(Integer.parseInt(line.get(1))));
    }

    /** A line holds an exit status and the arguments that gave it. */
    @Test
    void commandsExitAsTheyDid() throws IOException {
        assertThat(words("exits.txt")).isNotEmpty().allSatisfy(line -> {
            Object[] arguments = line.stream()
                    .skip(1)
                    .map(word -> Files.exists(RELEASED.resolve(word)) ? RELEASED.resolve(word) : word)
                    .toArray();
            bench(arguments).exits(Integer.parseInt(line.getFirst()));
        });
    }

    private static void assertKept(String path, JsonNode released, JsonNode current) {
        assertThat(current.getNodeType()).as(path).isEqualTo(released.getNodeType());
        if (released.isObject()) {
            released.forEachEntry((name, value) -> assertKept(path + "/" + name, value, current.path(name)));
        } else if (released.isArray()) {
            assertThat(current.size()).as(path).isEqualTo(released.size());
            IntStream.range(0, released.size())
                    .forEach(i -> assertKept(path + "/" + i, released.get(i), current.get(i)));
        } else {
            assertThat(current.asText()).as(path).isEqualTo(released.asText());
        }
    }

    private static List<NamedCsvRecord> records(String csv) throws IOException {
        try (CsvReader<NamedCsvRecord> reader = CsvReader.builder().ofNamedCsvRecord(csv)) {
            return reader.stream().toList();
        }
    }

    private static List<List<String>> words(String name) throws IOException {
        return Files.readAllLines(RELEASED.resolve(name)).stream()
                .map(line -> List.of(line.split(" ")))
                .toList();
    }
}
