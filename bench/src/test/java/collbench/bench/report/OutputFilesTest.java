package collbench.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.results.ResultCsv;
import collbench.bench.results.ResultJson;
import collbench.bench.results.Samples;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFilesTest {
    @TempDir
    Path folder;

    @Test
    void anUnknownEndingIsRefusedByName() {
        assertThatThrownBy(() -> OutputFiles.of(List.of(Path.of("run.xlsx")), Optional.empty()))
                .isInstanceOf(BenchException.class)
                .hasMessageContainingAll("run.xlsx", ".json", ".csv", ".hlog");
        assertThatThrownBy(() -> OutputFiles.of(List.of(), Optional.of(Path.of("run.csv"))))
                .hasMessage("-J run.csv: the name must end in .json");
    }

    @Test
    void oneFileFailingDoesNotLoseTheOthers() {
        OutputFiles outputs = OutputFiles.of(
                List.of(folder.resolve("gone/run.json"), folder.resolve("RUN.CSV")),
                Optional.of(folder.resolve("nccl.json")));

        assertThatThrownBy(() -> outputs.save(Samples.run("all_reduce").build()))
                .hasMessageContaining("gone/run.json");
        assertThat(folder.resolve("RUN.CSV")).isNotEmptyFile();
        assertThat(folder.resolve("nccl.json")).isNotEmptyFile();
    }

    @Test
    void csvHasARowPerPointAndKeepsTextAsText() throws IOException {
        RunResult.Builder labelled = Samples.run("all_reduce");
        labelled.labels.putAll(Map.of("rack", "a,\"b\"\nZürich", "note", "=1+1"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ResultCsv.write(
                List.of(
                        labelled.build(),
                        Samples.run().build(),
                        Samples.run("reduce").build()),
                out);
        List<NamedCsvRecord> rows = CsvReader.builder().ofNamedCsvRecord(out.toString(UTF_8)).stream()
                .toList();

        assertThat(rows).extracting(row -> row.getField("run")).containsExactly("1", "1", "1", "1", "3", "3", "3", "3");
        assertThat(rows.getFirst().getFieldsAsMap())
                .containsAllEntriesOf(Map.of(
                        "tool",
                        "collbench",
                        "ranks",
                        "2",
                        "root",
                        "-1",
                        "in_place",
                        "false",
                        "time_us",
                        "12.5",
                        "p999_us",
                        "",
                        "label_rack",
                        "a,\"b\"\nZürich",
                        "label_note",
                        "'=1+1"));
    }

    @Test
    void hdrHistogramReadsTheLogWithATagPerPoint() throws IOException {
        Path file = folder.resolve("run.hlog");
        OutputFiles.of(List.of(file), Optional.empty())
                .save(Samples.run("all_reduce").build());

        Map<String, Long> medians = new HashMap<>();
        try (HistogramLogReader log = new HistogramLogReader(file.toFile())) {
            while (log.nextIntervalHistogram() instanceof Histogram histogram) {
                medians.put(histogram.getTag(), histogram.getValueAtPercentile(50));
            }
        }
        assertThat(medians)
                .hasSize(4)
                .containsEntry("all_reduce/library/float/sum/-1/8/out_of_place", 8L)
                .containsEntry("all_reduce/library/float/sum/-1/16/in_place", 16L);
    }

    @Test
    void ncclJsonHasTheLayoutOfNcclTests() throws IOException {
        RunResult.Builder run = Samples.run("all_reduce");
        run.settings.put("NCCL_TESTS_MIN_BW", "10");
        OutputFiles.of(List.of(), Optional.of(folder.resolve("nccl.json"))).save(run.build());
        JsonNode json = read("nccl.json");

        assertThat(json.fieldNames())
                .toIterable()
                .startsWith(
                        "version",
                        "start_time",
                        "args",
                        "env",
                        "nccl_version",
                        "config",
                        "results",
                        "out_of_bounds",
                        "average_bus_bandwidth",
                        "errors",
                        "end_time");
        assertThat(json.get("env"))
                .extracting(JsonNode::asText)
                .containsExactly("NCCL_IB_HCA=mlx5", "NCCL_TESTS_MIN_BW=10");
        assertThat(json.get("nccl_version").asInt()).isEqualTo(22803);
        assertThat(json.at("/config/devices/1/device_hex").asText()).isEqualTo("0000:43:00");
        assertThat(json.at("/results/1")).isEqualTo(ResultJson.mapper().readTree("""
                {"size": 16, "count": 4, "type": "float", "redop": "sum", "root": "    -1",
                 "out_of_place": {"time": 12.5, "alg_bw": 1.0, "bus_bw": 2.0, "nwrong": 0},
                 "in_place": {"time": 10.0, "alg_bw": 1.5, "bus_bw": 3.0, "nwrong": 0},
                 "actual_iterations": 20, "experiment_name": ""}"""));
        assertThat(json.get("average_bus_bandwidth").toString()).isEqualTo("{\"bandwidth\":2.5,\"okay\":\"false\"}");
    }

    @Test
    void eachTableTakesTheNextFreeNameOnceHoweverOftenItIsSaved() throws IOException {
        Files.writeString(folder.resolve("nccl.json"), "yesterday");
        OutputFiles outputs = OutputFiles.of(List.of(), Optional.of(folder.resolve("nccl.json")));
        outputs.checkWritable();
        outputs.save(Samples.run().build());
        outputs.save(Samples.run("all_reduce").build());
        RunResult.Builder cutShort = Samples.run("all_reduce", "all_gather");
        cutShort.points.removeLast();
        cutShort.status = Status.TIMEOUT;
        cutShort.error = "rank 1 stopped";
        outputs.save(cutShort.build());

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("nccl.json", "nccl.json.0", "nccl.json.1");
        assertThat(folder.resolve("nccl.json")).hasContent("yesterday");
        assertThat(read("nccl.json.0").at("/args/0").asText()).isEqualTo("all_reduce_perf");
        assertThat(read("nccl.json.0").has("out_of_bounds")).isTrue();
        JsonNode unfinished = read("nccl.json.1");
        assertThat(unfinished.at("/args/0").asText()).isEqualTo("all_gather_perf");
        assertThat(unfinished.at("/results/1/in_place").isNull()).isTrue();
        assertThat(unfinished.has("out_of_bounds")).isFalse();
        assertThat(unfinished.at("/errors/0").asText()).isEqualTo("rank 1 stopped");
    }

    @Test
    void aRunThatFailedBeforeItMeasuredLeavesItsErrorInNcclJson() throws IOException {
        RunResult.Builder run = new RunResult.Builder();
        run.status = Status.ERROR;
        run.error = "no network";
        OutputFiles.of(List.of(), Optional.of(folder.resolve("nccl.json"))).save(run.build());

        assertThat(read("nccl.json").get("results")).isEmpty();
        assertThat(read("nccl.json").at("/errors/0").asText()).isEqualTo("no network");
    }

    private JsonNode read(String name) throws IOException {
        return ResultJson.mapper().readTree(folder.resolve(name).toFile());
    }
}
