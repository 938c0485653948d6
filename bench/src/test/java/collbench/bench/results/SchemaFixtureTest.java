package collbench.bench.results;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.result.RunResult;
import collbench.core.result.Status;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Users keep result files for years. Each schema has a fixture, a real result with every other field filled in, that is
 * never edited: a change that fails here needs a new schema and a reader for the old one.
 */
class SchemaFixtureTest {
    static IntStream schemas() {
        return IntStream.rangeClosed(1, RunResult.SCHEMA);
    }

    @ParameterizedTest
    @MethodSource("schemas")
    void everySchemaOpensWithItsFiguresAndHistograms(int schema) throws IOException {
        RunResult run = ResultJson.mapper().treeToValue(fixture(schema), RunResult.class);
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        HistogramLog.write(run, log);

        assertThat(run.status()).isEqualTo(Status.WRONG_DATA);
        assertThat(run.points().getFirst().timeUs()).isEqualTo(11.963);
        try (HistogramLogReader reader = new HistogramLogReader(new ByteArrayInputStream(log.toByteArray()))) {
            assertThat(((Histogram) reader.nextIntervalHistogram()).getTotalCount())
                    .isEqualTo(1000);
        }
    }

    /** The reader tolerates unknown fields, so a renamed one would otherwise be dropped in silence. */
    @Test
    void noFieldOfTheCurrentSchemaIsLostOrRenamed() throws IOException {
        JsonNode fixture = fixture(RunResult.SCHEMA);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        ResultJson.write(ResultJson.mapper().treeToValue(fixture, RunResult.class), written);

        assertKept("", fixture, ResultJson.mapper().readTree(written.toByteArray()));
    }

    private static void assertKept(String path, JsonNode fixture, JsonNode written) {
        JsonNode node = fixture.at(path);
        if (node.isObject()) {
            node.fieldNames().forEachRemaining(name -> assertKept(path + "/" + name, fixture, written));
        } else if (node.isArray()) {
            IntStream.range(0, node.size()).forEach(i -> assertKept(path + "/" + i, fixture, written));
        } else {
            assertThat(written.at(path).asText()).as(path).isEqualTo(node.asText());
        }
    }

    private static JsonNode fixture(int schema) throws IOException {
        try (InputStream in = SchemaFixtureTest.class.getResourceAsStream("/results/schema-" + schema + ".json")) {
            return ResultJson.mapper().readTree(in);
        }
    }
}
