package collbench.bench.experiment.sweep;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.AtomicFile;
import collbench.bench.results.ResultJson;
import collbench.bench.testing.MadeUp;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeCountsTest {
    @TempDir
    Path folder;

    private final NodeCounts counts = new NodeCounts(List.of(1, 2));
    private final RunResult.Builder job = MadeUp.night(0, _ -> 1);

    @Test
    void whatEndsAJobFailsOnlyTheCountThatItCutShort() {
        measureBoth();
        job.findings.add(new Finding(Finding.Kind.TIMEOUT, "no progress"));
        job.verdict = Verdict.FAIL;
        job.status = Status.TIMEOUT;
        job.error = "no progress";

        List<RunResult> runs = counts.runsOf(job.build());

        assertThat(runs).extracting(RunResult::verdict).containsExactly(Verdict.PASS, Verdict.FAIL);
        assertThat(runs).extracting(RunResult::status).containsExactly(Status.OK, Status.TIMEOUT);
        assertThat(runs).extracting(RunResult::ranks).containsExactly(4, 8);
        assertThat(runs).allMatch(run -> run.points().size() == 50);
    }

    @Test
    void thePagePlotsBandwidthAgainstNodesAndAHistoryKeepsThemApart() throws IOException {
        measureBoth();
        Path file = folder.resolve("run.json");
        AtomicFile.write(file, out -> ResultJson.write(counts.runsOf(job.build()), out));

        bench("report", file, "--output", folder.resolve("page.html")).exits(0);

        assertThat(folder.resolve("page.html"))
                .content()
                .contains("Scaling from 1 to 2 nodes", "56.96 GB/s on 1 node, 28.48 GB/s on 2 nodes");
        assertThat(bench("check", file, "--history", folder.resolve("history"), "--record")
                        .exits(5)
                        .out())
                .contains("1 node, 4 ranks", "2 nodes, 8 ranks");
    }

    @Test
    void whatCannotHoldSeveralRunsIsRefused() {
        assertThat(bench("--nodes", "2,4", "-J", folder.resolve("x.json"))
                        .exits(2)
                        .err())
                .contains("hold only one");
        assertThat(bench("--nodes", "2,4", "-N", 0).exits(2).err()).contains("-N 0");
        assertThat(bench("--nodes", "0,4").exits(2).err()).contains("such as 2,4,8");
    }

    private void measureBoth() {
        job.verdict = Verdict.PASS;
        List<Point> first = List.copyOf(job.points);
        job.points.clear();
        counts.begin(List.of("node0"), job.build());
        job.points.addAll(first);
        counts.begin(List.of("node0", "node1"), job.build());
        job.points.addAll(MadeUp.night(0, _ -> 2).points);
    }
}
