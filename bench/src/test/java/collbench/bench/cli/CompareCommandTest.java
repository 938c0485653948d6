package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
    private static final Path LOGS = Path.of("src/test/resources/logs");

    @TempDir
    Path folder;

    @Test
    void givesRatiosSummariesAndWhereTheLeadChanges() {
        Outcome outcome = bench("compare", run("a", _ -> 1), run("b", point -> point % MadeUp.SIZES < 10 ? 0.5 : 1.25));

        assertThat(outcome.exits(0).out())
                .contains("Lead: b leads from 64 B to 32 KiB; a leads from 64 KiB to 1 GiB")
                .containsPattern("a +20 us at 64 B +56.96 GB/s at 1 GiB +1 MiB\n")
                .containsPattern("1 GiB +32987.20 +56.96 +41234.00 +45.57 +0.80\n")
                .doesNotContain("Warning", "peak not reached", "outlier");
    }

    @Test
    void warnsOfWhatMakesItUnfair() throws IOException {
        String log = Files.readString(LOGS.resolve("current.log"));
        Path other = Files.writeString(folder.resolve("other.log"), log.replace(" float", "double"));

        assertThat(bench("compare", run("a", _ -> 1), other).exits(0).out())
                .contains("rank counts differ (8 against 4)", "data types differ (float against double)")
                .contains(
                        "timing methods differ (adaptive batches against -n 20)", "60 GB/s at 1 GiB, peak not reached")
                .containsPattern("nccl +2.27.7 +2.28.3");
    }

    @Test
    void namesAnOutlierAmongLikeNodesAndOtherwiseNobody() {
        Path[] nodes = {run("a", _ -> 1), run("b", _ -> 1.01), run("c", point -> point == 7 ? 1.3 : 0.99)};
        Path slow = run("d", point -> point >= 20 && point < 25 ? 1.2 : 1);

        assertThat(bench("compare", nodes[0], nodes[1], nodes[2]).exits(0).out())
                .doesNotContain("outlier");
        assertThat(bench("compare", nodes[0], slow, nodes[1], nodes[2])
                        .out()
                        .lines()
                        .filter(line -> line.contains("outlier")))
                .containsExactly("d (node0, node1) is an outlier: 20% slower than the other 3, 64 MiB to 1 GiB");
    }

    @Test
    void asksForWhatALogDoesNotSay() throws IOException {
        Path ambiguous = LOGS.resolve("old-gather-or-alltoall.log");
        Path osu = Files.writeString(
                folder.resolve("osu"), Files.readString(LOGS.resolve("osu.log")).replace("srun -N 2", ""));

        assertThat(bench("compare", ambiguous, osu).exits(2).err()).contains(ambiguous.toString(), "--collective");
        assertThat(bench("compare", ambiguous, osu, "--collective", "all_gather")
                        .exits(2)
                        .err())
                .contains("--ranks");
        assertThat(bench("compare", ambiguous, osu, "--collective", "all_gather", "--ranks", 4)
                        .exits(0)
                        .out())
                .containsPattern("1 MiB +52.43 +15.00 +52.43 +15.00 +1.00\n");
    }

    @Test
    void saysSoWhereThereIsNothingToCompare() {
        assertThat(bench("compare", LOGS.resolve("current.log"), LOGS.resolve("rccl.json"))
                        .exits(0)
                        .out())
                .contains("no collective in common");
    }

    private Path run(String name, IntToDoubleFunction factor) {
        return MadeUp.save(MadeUp.night(0, factor), folder.resolve(name));
    }
}
