package collbench.bench.report;

import static collbench.bench.testing.InProcess.bench;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.report.Axis.Scale;
import collbench.bench.report.Block.Line;
import collbench.bench.report.Block.LineChart;
import collbench.bench.testing.Browser;
import collbench.bench.testing.Launch;
import collbench.bench.testing.MadeUp;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The page in a real browser. {@code probe.js} does the looking. */
@Tag(Launch.SHARES_THE_MACHINE)
class HtmlReportIT {
    private static final String MARKUP = "</script><img src=x onerror=alert(1)>\"'";

    @TempDir
    static Path folder;

    private static Browser browser;

    @BeforeAll
    static void start() throws Exception {
        writeHistory();
        writeGroups();
        browser = new Browser(folder.resolve("profile"));
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    private static void writeHistory() throws IOException {
        Path history = Files.createDirectory(folder.resolve("history"));
        for (int night = 0; night < 12; night++) {
            double factor = night == 8 ? 1.4 : 1 + 0.004 * (night % 3);
            MadeUp.save(MadeUp.night(night, _ -> factor), history.resolve(night + ".json"));
        }
        RunResult.Builder tonight = MadeUp.night(12, point -> point >= 20 && point < 24 ? 1.3 : 1);
        tonight.points.replaceAll(point -> MadeUp.detailed(point, 1.5, 1, 2));
        tonight.devices.replaceAll(
                rank -> new RankInfo(rank.rank(), 0, 1, rank.host() + MARKUP, 0, "", rank.deviceName()));
        tonight.labels.put("note", MARKUP);
        tonight.warnings.add(MARKUP);
        Path run = MadeUp.save(tonight, folder.resolve("run.json"));
        bench("report", run, "src/test/resources/logs/current.log", history, "--output", page("history"))
                .exits(0);
    }

    /** As many groups as a chart takes, with names too long for a phone. */
    private static void writeGroups() {
        List<Object> arguments = new ArrayList<>(List.of("report", "--output", page("groups")));
        for (int launch = 0; launch < 16; launch++) {
            double factor = (1 + launch / 2) * (1 + 0.01 * (launch % 2));
            RunResult.Builder run = MadeUp.night(launch, _ -> factor);
            run.settings.put("NCCL_TOPO_FILE", "/a/long/path/without/any/space/in/it/" + launch / 2);
            Path file = MadeUp.save(run, folder.resolve(launch + ".json"));
            arguments.add("--group=a_driver_and_firmware_with_a_very_long_name_indeed_" + launch / 2 + "=" + file);
        }
        bench(arguments.toArray()).exits(0);
    }

    @ParameterizedTest
    @CsvSource({"history, 1280, light", "history, 390, dark", "groups, 1280, dark", "groups, 390, light"})
    void everyChartIsDrawnNothingIsCutOffAndLinksLeadToCharts(String name, int width, String scheme) throws Exception {
        open(name, width, scheme);

        assertThat(browser.run("probe.onScreen()").toString()).isEqualTo("[]");
        assertThat(browser.run("probe.labelsOnData()").toString()).isEqualTo("[]");
        if (name.equals("history")) {
            assertThat(browser.run("probe.faintWarnings()").toString()).isEqualTo("[]");
        }
        assertThat(browser.run("getComputedStyle(document.body).backgroundColor")
                        .asText())
                .isEqualTo(scheme.equals("dark") ? "rgb(17, 21, 27)" : "rgb(243, 245, 248)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"history", "groups"})
    void itPrintsWholeAndThenIsAsBefore(String name) throws Exception {
        open(name, 1280, "dark");
        String folds = "document.querySelectorAll('details:not([open])').length";
        int folded = browser.run(folds).asInt();

        String pdf = new String(browser.printToPdf(), ISO_8859_1);

        assertThat(browser.run("probe.onPaper").toString()).isEqualTo("[]");
        assertThat(pdf).startsWith("%PDF").containsPattern("/Count ([3-9]|\\d\\d)");
        assertThat(browser.run(folds).asInt()).isPositive().isEqualTo(folded);
    }

    @Test
    void linesCanBeTurnedOffAndChartsZoomed() throws Exception {
        open("groups", 1280, "light");

        assertThat(browser.run("document.body.innerText").asText()).contains("to zoom");
        assertThat(browser.run("probe.rightEndAsZoomed()").toString()).isEqualTo("[\"1 GiB\",\"256 KiB\"]");
        JsonNode ink = browser.run("probe.inkAsLinesAreTurned()");
        assertThat(ink.path(0).asInt()).isPositive();
        assertThat(ink.path(1).asInt()).isZero();
        assertThat(ink.path(2).asInt()).isPositive();
    }

    @Test
    void savedPicturesStandAloneAndUsersTextStaysText() throws Exception {
        open("history", 1280, "light");
        browser.run("probe.onScreen()");

        assertThat(browser.run("document.body.innerText").asText())
                .containsPattern(
                        "(?i)collbench report\\s+Regression.*\\s+.*all_reduce 64 MiB to 512 MiB, \\d\\d% slower")
                .contains("exceed the wire rate", MARKUP);
        assertThat(browser.run("[document.images.length, performance.getEntriesByType('resource').length]")
                        .toString())
                .isEqualTo("[0,0]");
        assertThat(browser.run("probe.saved()").asText())
                .containsPattern("bus-bandwidth-all_reduce\\S*.png data:image/png .*Not like for like, in ranks")
                .containsPattern("tails-of-all_reduce.*p50p99maximum")
                .containsPattern("latency-at-the-smallest-size.*regression")
                .contains("speed-against-", "each-rank-s-time");
    }

    @Test
    void aChartTakesAnyKindOfAxis() throws Exception {
        Instant noon = Instant.parse("2026-03-01T12:00:00Z");
        List<String> hovers = new ArrayList<>();
        for (Axis axis : List.of(
                Axis.clock(Stream.of(0, 600, 7200).map(noon::plusSeconds).toList()),
                new Axis("nodes", Scale.DOUBLING, List.of(2, 8, 48)),
                new Axis("step", Scale.LINEAR, List.of(0, 0.5, 2.5)))) {
            List<Line> lines = List.of(new Line("busbw", 0, DoubleStream.of(40, 30, 35)));
            String json =
                    new LineChart("", "", List.of(), "GB/s", axis, lines, List.of(new Block.Mark(2, "stall"))).json();
            Files.writeString(
                    page("axis"),
                    Files.readString(page("groups"))
                            .replaceFirst("data-chart=\"[^\"]*\"", "data-chart='" + json + "'"));
            open("axis", 1280, "light");
            hovers.add(browser.run("probe.rightEndAsZoomed()").path(0).asText());
        }

        assertThat(hovers).containsExactly("2026-03-01 14:00:00 UTC · stall", "48 · stall", "2.5 · stall");
    }

    private static Path page(String name) {
        return folder.resolve(name + ".html");
    }

    private static void open(String name, int width, String scheme) throws Exception {
        browser.open(page(name), width, scheme);
        browser.run(Files.readString(Path.of("src/test/resources/report/probe.js")));
    }
}
