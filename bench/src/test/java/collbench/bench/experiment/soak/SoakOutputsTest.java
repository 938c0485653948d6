package collbench.bench.experiment.soak;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import collbench.bench.analysis.Setup;
import collbench.bench.report.OutputFiles;
import collbench.bench.results.Runs;
import collbench.core.result.RunResult;
import collbench.core.result.Sensors;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the writers and the other commands make of a soak. */
class SoakOutputsTest {
    private static final String STALL = "rank 9 on gpu-00001.hall-2.example.org stood still";

    @TempDir
    Path folder;

    @Test
    void everyFormatTellsOfAStall() {
        save(soak(true).finish());

        assertThat(file("md")).content().contains("# collbench: fail", "## 1 stall", STALL, "91 C, 1200 MHz");
        assertThat(file("xml")).content().contains("<failure", STALL);
        assertThat(file("prom")).content().containsPattern("collbench_check_failed\\S.* 1\n");
        assertThat(file("html")).content().contains("Failed: a soak of 20 min", STALL, "GPU temperature");
    }

    @Test
    void everyFormatTellsOfAPassAndOnlyAtTheEnd() {
        SimulatedSoak soak = soak(false);
        save(soak.soFar());
        assertThat(file("html")).content().contains("Not finished: a soak of 20 min");
        assertThat(file("prom")).content().containsPattern("collbench_check_failed\\S.* 1\n");

        save(soak.finish());
        assertThat(file("md")).content().contains("# collbench: pass", "would have shown");
        assertThat(file("xml")).content().doesNotContain("<failure", "<skipped");
        assertThat(file("prom")).content().containsPattern("verdict=\"pass\"} 1\n");
        assertThat(file("html")).content().contains("Passed: a soak of 20 min", "would have shown");
    }

    @Test
    void otherCommandsReadItAndNoHistoryTakesIt() {
        RunResult run = soak(true).finish();
        save(run);
        RunResult.Builder sweep = Runs.copyOf(run);
        sweep.soak = null;

        assertThat(bench("export", file("json"), "--format", "json").exits(0).out())
                .isEqualTo(contentOf(file("json").toFile()));
        assertThat(bench("export", file("json")).exits(0).out()).contains("all_reduce", ",fail");
        bench("report", file("json"), "--output", folder.resolve("later.html")).exits(0);
        assertThat(folder.resolve("later.html")).content().contains("Failed: a soak of 20 min", STALL);
        assertThat(bench("check", file("json"), "--history", folder.resolve("history"), "--record")
                        .exits(2)
                        .err())
                .contains("is a result of soak");
        assertThat(Setup.of(run, List.of())).isNotEqualTo(Setup.of(sweep.build(), List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -b 1M                             | soak needs --duration
            --duration 0                      | --duration must be at least 1ms
            --duration long                   | --duration 'long' is not a time
            --duration 1h --max-stall 0ms     | --max-stall must be at least 1ms
            --duration 1h -b 2M -e 1M         | is larger than -e
            --duration 1h all -b 1 -e 1T      | 400 collectives times sizes at most
            """)
    void badArgumentsAreRefused(String words, String message) {
        bench((Object[]) ("soak " + words).split(" ")).isRefused(2, message);
    }

    private static SimulatedSoak soak(boolean withStall) {
        SimulatedSoak soak = new SimulatedSoak(16, 2, Duration.ofMinutes(20));
        for (int turn = 0; turn < 40; turn++) {
            boolean stalls = withStall && turn == 25;
            if (stalls) {
                soak.delay(9, 0, 500, 480, 0, 0);
            }
            Sensors sensors = new Sensors(stalls ? 91 : 55, stalls ? 1200 : 1980, 2619, List.of(), Map.of());
            soak.turn(Duration.ofSeconds(30), 1, List.of(soak.gpu(9, sensors)));
        }
        return soak;
    }

    private void save(RunResult run) {
        OutputFiles.of(
                        Stream.of("json", "md", "xml", "prom", "html")
                                .map(this::file)
                                .toList(),
                        Optional.empty())
                .save(run);
    }

    private Path file(String ending) {
        return folder.resolve("soak." + ending);
    }
}
