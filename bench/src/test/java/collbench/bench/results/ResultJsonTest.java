package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ResultJsonTest {
    @Test
    void aResultComesBackAsItWasWritten() throws IOException {
        RunResult.Builder run = Samples.run("all_reduce");
        run.status = Status.WRONG_DATA;
        run.labels.put("rackName", "\"Zürich\"\n=1");

        assertThat(ResultJson.mapper().readValue(text(run.build()), RunResult.class))
                .isEqualTo(run.build());
    }

    @Test
    void namesAreTheDocumentedOnesAndNullsAreLeftOut() throws IOException {
        RunResult.Builder run = Samples.run("all_reduce");
        run.status = Status.WRONG_DATA;
        String text = text(run.build());
        JsonNode json = ResultJson.mapper().readTree(text);

        assertThat(json.get("status").asText()).isEqualTo("wrong_data");
        assertThat(json.at("/points/0").fieldNames())
                .toIterable()
                .contains(
                        "bytes",
                        "in_place",
                        "time_us",
                        "algbw_gb_s",
                        "busbw_gb_s",
                        "wrong",
                        "p50_us",
                        "p99_us",
                        "max_us");
        assertThat(text).doesNotContain("null").contains("\"time_us\": [12.25,12.75]");
    }

    @Test
    void absentCollectionsAreEmptyAndLaterFieldsAreTolerated() throws IOException {
        RunResult run = ResultJson.mapper().readValue("""
                {"schema": 1, "tool": "collbench", "status": "ok", "novelty": {"a": 1}, "warnings": null}""", RunResult.class);

        assertThat(run).isEqualTo(new RunResult.Builder().build());
    }

    @Test
    void fiftyPointsOfFourThousandRanksStayUnderTenMegabytes() throws IOException {
        List<Double> times =
                new SplittableRandom(1).doubles(4096, 1, 100_000).boxed().toList();
        Point.Builder wide = new Point.Builder(MadeUp.point("all_reduce", 8, 1));
        wide.perRank = new PerRank(times, times, times);
        Point point = wide.build();
        RunResult.Builder run = Samples.run();
        run.points.addAll(Collections.nCopies(50, point));
        run.devices.addAll(Collections.nCopies(4094, run.devices.getFirst()));

        assertThat(text(run.build()).length()).isLessThan(10_000_000);
    }

    private static String text(RunResult run) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ResultJson.write(run, out);
        return out.toString(UTF_8);
    }
}
