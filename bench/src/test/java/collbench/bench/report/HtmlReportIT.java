package collbench.bench.report;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Programs;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportIT {
    private static final String MARKUP = "</script><img src=x onerror=alert(1)>\"'";

    /** Opens every card, presses every button, and leaves what it saw in the page. */
    private static final String PROBE = """
            <script>
            const seen = [];
            addEventListener("error", (event) => seen.push("ERROR " + event.message));
            const fillText = CanvasRenderingContext2D.prototype.fillText;
            let written = [];
            CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
              written.push(text);
              fillText.call(this, text, ...rest);
            };
            HTMLAnchorElement.prototype.click = function () {
              seen.push(`saved ${this.download} ${this.href.slice(0, 14)} ${written.join("")}`);
            };
            addEventListener("load", async () => {
              document.querySelectorAll("details").forEach((card) => (card.open = true));
              await new Promise((resolve) => setTimeout(resolve, 500));
              for (const figure of document.querySelectorAll("figure")) {
                const canvas = figure.querySelector(".plot canvas");
                const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
                const coloured = pixels.filter((red, i) => i % 4 == 0 && Math.abs(red - pixels[i + 2]) > 60).length;
                seen.push(coloured > 100 ? "drawn" : "ERROR blank " + figure.querySelector("h3").textContent);
                written = [];
                figure.querySelector("button").click();
              }
              seen.push("images " + document.images.length, "requests " + performance.getEntriesByType("resource").length);
              document.documentElement.textContent = [document.querySelector("main").innerText, ...seen].join("\\n");
            });
            </script>
            """;

    @TempDir
    Path folder;

    @Test
    void aBrowserDrawsAndSavesEveryChart() throws IOException {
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
        Path page = folder.resolve("report.html");
        bench(
                        "report",
                        MadeUp.save(tonight, folder.resolve("run.json")),
                        "src/test/resources/logs/current.log",
                        history,
                        "--output",
                        page)
                .exits(0);

        String seen = browse(page);

        assertThat(seen)
                .doesNotContain("ERROR")
                .containsPattern("(?i)collbench report\\s+Regression\\s+.*all_reduce 64 MiB to 512 MiB, \\d\\d% slower")
                .contains("exceed the wire rate", "&lt;/script&gt;&lt;img src=x", "images 0", "requests 0")
                .containsPattern("saved bus-bandwidth-all_reduce\\S*.png data:image/png .*the rank counts differ")
                .containsPattern("saved latency-all_reduce.*p50 to p99")
                .containsPattern("saved latency-at-the-smallest-size.*regression")
                .contains("saved speed-against-run-json", "saved each-rank-s-time");
    }

    @Test
    void aFolderAloneShowsItsLatestRunAndAFewLogsAreCompared() throws IOException {
        Path page = folder.resolve("report.html");
        assertThat(bench("report", folder, "--output", page).exits(2).err()).contains("no result");
        for (int night = 0; night < 7; night++) {
            double factor = night == 6 ? 2 : 1;
            MadeUp.save(MadeUp.night(night, _ -> factor), folder.resolve(night + ".json"));
            if (night == 2) {
                bench("report", folder, "--output", page).exits(0);
                assertThat(page).content().contains("<h1>2 results against 0.json</h1>");
            }
        }

        bench("report", folder, "--output", page).exits(0);

        assertThat(page).content().contains("<h1>Regression</h1>", "History of 7 runs");
    }

    private String browse(Path page) throws IOException {
        Programs.require("chromium");
        Files.writeString(page, Files.readString(page).replace("<body>", "<body>" + PROBE));
        return Programs.start(new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--no-proxy-server",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--window-size=1400,1000",
                        "--virtual-time-budget=5000",
                        "--dump-dom",
                        page.toUri().toString()))
                .await()
                .exits(0)
                .out();
    }
}
