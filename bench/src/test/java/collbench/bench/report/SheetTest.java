package collbench.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.ResultJson;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.Outcome;
import collbench.core.result.Certificate;
import collbench.core.result.Check;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.Skip;
import collbench.core.result.Verdict;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;

class SheetTest {
    private static final String ODD_HOST = "<b>n|\"3";

    @TempDir
    Path folder;

    private Path json;

    /** One check of each verdict. */
    @BeforeEach
    void save() {
        RunResult.Builder run = new RunResult.Builder();
        run.startTime = "2026-01-02T03:04:05.678Z";
        run.findings.add(new Finding(Finding.Kind.SLOW, "host " + ODD_HOST + " is slow"));
        run.verdict = Verdict.FAIL;
        run.labels.put("rack", "r12");
        run.skipped.add(new Skip("the bisection", "it needs 4 hosts"));
        run.checks = List.of(pair("n2", 380, true), pair(ODD_HOST, 339.9, false));
        run.certificate = new Certificate(
                0.85,
                3,
                Stream.of("n1", "n2", ODD_HOST)
                        .map(host -> new Certificate.Host(
                                host, Map.of("rdma_firmware", host.equals("n2") ? "28.39" : "28.43")))
                        .toList(),
                List.of(new Check(
                        Check.Scope.HOST,
                        "host",
                        List.of("n1"),
                        "all_gather",
                        1 << 30,
                        300,
                        null,
                        "none known",
                        null,
                        0,
                        "none known")),
                List.of(ODD_HOST));
        json = folder.resolve("run.json");
        OutputFiles.of(
                        Stream.of("json", "html", "md", "xml", "prom", "csv")
                                .map(ending -> folder.resolve("run." + ending))
                                .toList(),
                        Optional.empty())
                .save(run.build());
    }

    private static Check pair(String partner, double gbS, boolean passed) {
        return new Check(
                Check.Scope.PAIR,
                "pair",
                List.of("n1", partner),
                "all_gather",
                1 << 30,
                gbS,
                400.0,
                "8 ports",
                passed,
                passed ? 0 : 1,
                null);
    }

    private String text(String ending) throws IOException {
        return Files.readString(folder.resolve("run." + ending));
    }

    @Test
    void theSheetHasEveryPartAndUsersTextStaysText() throws IOException {
        assertThat(text("md"))
                .startsWith(
                        "# Rack acceptance sheet: fail\n\n1 of 3 checks on 3 hosts reached 85% of the expected figure; 1 cannot")
                .contains(
                        "| pair | 1 of 2 | 339.9 | 400 | 84% | fail |",
                        "- pair: 400 GB/s, from 8 ports",
                        "- the bisection: it needs 4 hosts",
                        "; 28.39 (n2) |",
                        "| the customer |  |  |  |",
                        "| host n1 | all_gather 1 GiB | 300 | - | - | cannot tell: none known |",
                        "| pair n1, \\<b\\>n\\|\"3 | all_gather 1 GiB | 339.9 | 400 | 84% | fail after 1 retest |");
        assertThat(text("html"))
                .contains("<strong>fail</strong>", "<td>339.9</td>", "&lt;b&gt;n|", "Signature")
                .doesNotContain("<b>");
    }

    @Test
    void machinesReadTheSameOutcome() throws Exception {
        JsonNode checks = ResultJson.mapper().readTree(text("json")).get("checks");
        Element suite = (Element) DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("run.xml").toFile())
                .getElementsByTagName("testsuite")
                .item(0);

        assertThat(checks).hasSize(2);
        assertThat(checks.get(0).toString())
                .contains(
                        "\"scope\":\"pair\"",
                        "\"hosts\":[\"n1\",\"n2\"]",
                        "\"measured_gb_s\":380.0",
                        "\"expected_gb_s\":400.0",
                        "\"passed\":true");
        assertThat(Stream.of("tests", "failures", "skipped").map(suite::getAttribute))
                .containsExactly("5", "2", "2");
        assertThat(text("prom"))
                .containsPattern("collbench_check_failed\\{rack=\"r12\",.*} 1\n")
                .contains(
                        "collbench_certify_measured_bytes_per_second{rack=\"r12\",scope=\"pair\",check=\"pair n1, n2\"} 380000000000\n",
                        "collbench_certify_host_slow{rack=\"r12\",host=\"<b>n|\\\"3\"} 1\n")
                .doesNotContain("passed{rack=\"r12\",scope=\"host\"");
    }

    @Test
    void aSavedResultGivesTheSameSheetAndTable() throws IOException {
        InProcess.bench("report", json, "--output", folder.resolve("again.html"))
                .exits(0);
        InProcess.bench("report", json, "--output", folder.resolve("again.md")).exits(0);

        assertThat(folder.resolve("again.md")).hasContent(text("md"));
        assertThat(folder.resolve("again.html")).hasContent(text("html"));
        assertThat(InProcess.bench("export", json).exits(0)).isEqualTo(new Outcome(0, text("csv"), ""));
        assertThat(InProcess.bench("export", json, "--format", "json").out()).isEqualTo(text("json"));
        assertThat(text("csv").lines())
                .hasSize(4)
                .contains("1,pair,pair,n1 n2,all_gather,1073741824,380.0,400.0,8 ports,true,0,,fail");
    }

    @Test
    void onlyASheetIsReportedAsMarkdown() {
        Path sweep = folder.resolve("sweep.json");
        InProcess.bench(
                        "all_reduce",
                        "--backend",
                        "threads",
                        "-t",
                        "2",
                        "-b",
                        "8",
                        "-e",
                        "8",
                        "-n",
                        "1",
                        "--output",
                        sweep)
                .exits(0);

        InProcess.bench("report", sweep, "--output", folder.resolve("sweep.md")).isRefused(2, "must end in .html");
        assertThat(folder.resolve("sweep.md")).doesNotExist();
    }

    @Test
    void commandsForSweepsSayWhyTheyRefuseIt() {
        InProcess.bench("compare", json, json).isRefused(2, "a result of certify");
        InProcess.bench("check", json, "--history", folder.resolve("history")).isRefused(2, "a result of certify");
        InProcess.bench("report", json, json, "--output", folder.resolve("again.html"))
                .isRefused(2, "a result of certify");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"scope\"", "\"expected_from\"", "\"name\""})
    void aDamagedResultIsRefused(String field) throws IOException {
        Files.writeString(json, text("json").replace(field, "\"other\""));

        InProcess.bench("export", json).isRefused(2, "run.json");
    }
}
