package collbench.bench.experiment.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeCountsIT {
    @TempDir
    Path folder;

    @Test
    void eachNodeCountIsARunOfItsOwnInEveryOutput() throws IOException {
        Path json = folder.resolve("run.json");
        Outcome outcome = Launch.bench(
                        "all_gather --nodes 3,2 -b 48K -e 96K -n 2 --tail-samples 0 --min-busbw all_gather:96K=1000 --output",
                        json,
                        "--output",
                        folder.resolve("run.html"),
                        "--output",
                        folder.resolve("run.xml"),
                        "--output",
                        folder.resolve("run.md"))
                .onRack("--hosts 3")
                .env("UCX_RNDV_THRESH", "4k")
                .run()
                .exits(1);

        Path log = Files.writeString(folder.resolve("run.log"), outcome.out());
        for (Path file : List.of(json, log)) {
            List<RunResult> runs = ResultFiles.read(file, Hints.NONE);
            assertThat(runs).extracting(RunResult::ranks).containsExactly(2, 3);
            assertThat(runs.getFirst().devices()).extracting(RankInfo::host).containsExactly("node1", "node2");
            assertThat(runs).allSatisfy(run -> {
                assertThat(run.points()).hasSize(4).allMatch(point -> point.wrong() == 0);
                assertThat(run.points().getFirst().bytesPerRank()).isEqualTo((48 << 10) / run.ranks());
                assertThat(run.settings()).containsEntry("UCX_RNDV_THRESH", "4k");
                assertThat(run.libraries().get("mpi")).contains("MPI");
            });
        }
        assertThat(ResultFiles.read(json, Hints.NONE))
                .extracting(run -> run.allFindings().stream()
                        .map(finding -> finding.text().substring(0, 10))
                        .toList())
                .containsExactly(List.of("on 2 nodes"), List.of("on 3 nodes"));
        assertThat(folder.resolve("run.html")).content().contains("Bus bandwidth by nodes", "Failed");
        assertThat(folder.resolve("run.xml")).content().contains("on 2 nodes", "on 3 nodes");
        assertThat(folder.resolve("run.md"))
                .content()
                .startsWith("# collbench: fail")
                .contains("2 nodes", "3 nodes");
    }

    @Test
    void moreNodesThanTheJobHasAreRefusedBeforeMeasuring() {
        Outcome outcome =
                Launch.bench("all_reduce --nodes 1,2 -e 8").ranks(2).run().exits(2);

        assertThat(outcome.err()).containsOnlyOnce("--nodes 2 is more than the job's 1 host");
        assertThat(outcome.out()).isEmpty();
    }
}
