package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import collbench.core.result.Method;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** {@code check} claims what the history supports, and says what it could not see. */
class CheckClaimsTest extends CheckFixture {
    @Test
    void aPassStatesASlowdownThatDoesShow() {
        fill(12, night -> quiet(night, _ -> 1));

        assertThat(check(quiet(20, _ -> 1)).exits(0).out())
                .startsWith(
                        "pass: 50 points within the spread of 12 earlier runs; the smallest slowdown that would have shown is 4% on all sizes, or 16% on any one\n");
        check(quiet(20, _ -> 1.04)).exits(1);
        check(quiet(20, point -> point == 7 ? 1.16 : 1)).exits(1);
    }

    @Test
    void afterVeryNoisyNightsThereIsNoPassInAnyOutput() throws IOException {
        fill(10, night -> MadeUp.night(night, _ -> night % 2 == 0 ? 1 + night * 0.1 : 5 + night * 0.1));
        Path xml = folder.resolve("v.xml");
        Path prom = folder.resolve("v.prom");

        for (double factor : List.of(2.0, 25.0)) {
            assertThat(check(quiet(20, _ -> factor), "--output", xml, "--output", prom)
                            .exits(5)
                            .out())
                    .startsWith("cannot tell: the verdict is unknown")
                    .containsPattern("would have shown is [\\d.]+ times on all sizes");
            assertThat(xml).content().contains("<skipped").doesNotContain("<failure", "pass");
            assertThat(prom)
                    .content()
                    .containsPattern("collbench_check_failed\\{.*} 0\n")
                    .containsPattern("verdict=\"pass\"} 0\n")
                    .containsPattern("verdict=\"cannot_tell\"} 1\n");
        }
        Programs.checkMetrics(prom);
    }

    /** As on a busy host: launches and sizes jump by turns, and now and then by much. */
    @Test
    void aNightManyTimesSlowerNeverPassesAfterAFewRestlessOnes() {
        for (int trial = 0; trial < 15; trial++) {
            double noise = 0.03 * (trial + 1);
            fill(6, night -> {
                double shared = random.nextInt(3) == 0 ? 2 : 1;
                return MadeUp.night(
                        night,
                        point -> point % 25 > 20
                                ? 1
                                : shared * Math.exp(noise * random.nextGaussian()) * (random.nextInt(10) == 0 ? 4 : 1));
            });

            assertThat(check(quiet(20, point -> point % 25 > 20 ? 1.01 : 8)).exit())
                    .isIn(1, 5);
        }
    }

    @Test
    void aSlowdownThatComesWithAnotherNetworkIsNoFluke() {
        fill(12, night -> on(Network.SHARED_MEMORY, quiet(night, _ -> 1)));
        IntToDoubleFunction hiccup = point -> point == 20 ? 1.1 : 1;

        assertThat(check(on(Network.SHARED_MEMORY, quiet(20, hiccup))).exits(0).out())
                .contains("nothing certain");
        assertThat(check(on(Network.TCP, quiet(20, hiccup))).exits(1).out()).contains("network: shared_memory -> tcp");
    }

    @Test
    void aPassListsWhatChangedOnThePageToo() {
        fill(6, night -> quiet(night, _ -> 1));
        RunResult.Builder run = quiet(20, _ -> 1);
        run.libraries.put("nccl", "2.28.3");
        run.settings.put("NCCL_ALGO", "Tree");
        Path page = folder.resolve("r.html");

        assertThat(check(run).exits(0).out()).contains("nccl: 2.27.7 -> 2.28.3", "NCCL_ALGO: (unset) -> Tree");
        bench("report", save(run), history, "--output", page).exits(0);
        assertThat(page).content().contains("Changed since the last good run", "would have shown");
    }

    @Test
    void aHistoryThatBeganSlowDoesNotMakeASlowdownAnImprovement() {
        fill(9, night -> quiet(night, _ -> night < 3 ? 2 : 1));

        assertThat(check(quiet(20, _ -> 1.3)).exits(1).out())
                .contains("regression: ", "30% slower")
                .contains("Note: the history's earlier runs were 2.0 times slower at 50 points");
        assertThat(check(quiet(20, _ -> 1)).exits(0).out()).startsWith("pass");
    }

    @Test
    void copiesOfOneRunCountOnce() throws IOException {
        fill(5, _ -> MadeUp.night(0, _ -> 1));
        Outcome outcome = check(quiet(20, _ -> 1)).exits(5);

        assertThat(outcome.out()).contains("and has 1 (4 more)");
        assertThat(outcome.warnings()).singleElement().asString().contains("4.json", "a copy counts once");

        Path log = Path.of("src/test/resources/logs/current.log");
        for (int day = 1; day <= 5; day++) {
            Files.copy(log, history.resolve("2026-02-0" + day + ".log"));
        }
        Path tonight =
                Files.writeString(folder.resolve("t.log"), Files.readString(log).replace("26843.5", "26843.6"));
        assertThat(bench("check", tonight, "--history", history).exits(5).out()).contains("and has 1 (4 more)");
    }

    @Test
    void aRunDatedYearsAheadIsNamedAndIsNotTheLatest() {
        fill(6, night -> quiet(night, _ -> 1));
        RunResult.Builder ahead = quiet(7, _ -> 3);
        ahead.startTime = "2099-01-01T00:00:00Z";
        Path page = folder.resolve("r.html");

        assertThat(check(ahead, "--record").exits(1).err()).contains("dated in the future, 2099-01-01");
        Outcome outcome = check(quiet(8, _ -> 1)).exits(0);
        assertThat(outcome.out()).contains("6 earlier runs");
        assertThat(outcome.warnings()).singleElement().asString().contains("2099-01-01", "dated in the future");
        bench("report", history, "--output", page).exits(0);
        assertThat(page).content().contains("within the spread of 5 earlier runs");
    }

    @Test
    void aNightWithANodeFewerIsJudgedByBusBandwidth() {
        fill(8, night -> onNodes(4, night, 1));

        assertThat(check(onNodes(3, 20, 5)).exits(1).out())
                .containsPattern("^regression: .*, 5\\.0 times slower.*, by bus bandwidth against runs on 4 nodes\n")
                .contains("missing since the last run on 4 nodes: gpu3\n", "judged against 8 runs on the nearest")
                .contains("  nodes: 4 -> 3\n");
        assertThat(check(onNodes(3, 20, 1.2)).exits(5).out())
                .startsWith("too little history")
                .contains(": gpu3\n");
        check(onNodes(8, 20, 2)).exits(5);
        RunResult.Builder oddSize = onNodes(3, 20, 1);
        oddSize.points.set(10, onNodes(3, 20, 2).points.get(10));
        check(oddSize).exits(5);

        bench("accept", save(onNodes(3, 20, 5)), "--history", history, "--reason", "as built")
                .exits(0);
        check(onNodes(3, 21, 5)).exits(5);
    }

    @Test
    void anExpectedHostThatIsMissingFailsTheNight() throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "gpu[0-3].lab slots=4\r\n");

        bench("check", save(onNodes(4, 0, 1)), "--expect-hosts", hosts).exits(0);
        assertThat(check(onNodes(2, 0, 1), "--expect-hosts", hosts).exits(1).out())
                .startsWith("failed: missing 2 of the 4 hosts in " + hosts + ": gpu2.lab, gpu3.lab\n");
        RunResult.Builder nameless = onNodes(4, 0, 1);
        nameless.devices.clear();
        assertThat(check(nameless, "--expect-hosts", hosts).exits(1).out()).contains("names no hosts");
        check(onNodes(4, 0, 1), "--expect-hosts", folder.resolve("absent")).isRefused(2, "absent: no such file");
    }

    @Test
    void aMissedFloorNamesTheFileAndTheHosts() {
        Path run = save(quiet(3, _ -> 1));

        assertThat(bench("check", run, "--min-busbw", "all_reduce:1G=99")
                        .exits(1)
                        .out())
                .contains("below the 99 GB/s of --min-busbw (" + run + ", on node3, node4)\n");
    }

    @Test
    void theLocateCommandRepeatsTheStack() {
        IntFunction<RunResult.Builder> night = number -> {
            RunResult.Builder run = quiet(number, point -> number == 6 && point == 24 ? 2 : 1);
            run.method = new Method(1, 4, 64, 1L << 30, 0, 2, 1, null, 1, 1, 0, 0, 1, 0, false, false);
            run.arguments.addAll(List.of("-g", "4", "--transport", "socket", "--transport=ib", "-R1", "-n", "5"));
            run.settings.put("NCCL_IB_HCA", "^mlx5_0 mlx5_1");
            return run;
        };
        fill(6, night);

        assertThat(check(night.apply(6)).exits(1).out())
                .contains(
                        "  mpirun -np 2 --host node6:1,node7:1 env 'NCCL_IB_HCA=^mlx5_0 mlx5_1' "
                                + System.getProperty("java.home") + "/bin/java -jar ",
                        " locate -b 1G -e 1G --backend nccl -g 4 --transport ib -R 1\n");
    }

    @Test
    void theLocateCommandNamesTheJarSoThatItCanBePastedInAnyFolder() {
        fill(6, night -> quiet(night, _ -> 1));
        String classPath = System.getProperty("java.class.path");
        // What "java -jar" leaves there.
        System.setProperty("java.class.path", "./old/../my tools/bench.jar");
        try {
            assertThat(check(quiet(6, point -> point == 24 ? 2 : 1)).exits(1).out())
                    .contains("/bin/java -jar '" + Path.of("").toAbsolutePath() + "/my tools/bench.jar' locate -b 1G");
        } finally {
            System.setProperty("java.class.path", classPath);
        }
    }

    @Test
    void aLargeJsonFileThatIsNoResultIsNamedAndSkippedBeforeItsEnd() throws IOException {
        fill(6, night -> quiet(night, _ -> 1));
        // A reader that got as far as the damage would report that.
        Path trace = Files.writeString(
                history.resolve("trace.json"), "{\"traceEvents\":[" + "{\"name\":\"x\"},".repeat(1 << 20) + "damage");

        assertThat(check(quiet(6, _ -> 1)).exits(0).err())
                .contains("skipped", trace + ": not the output of collbench")
                .doesNotContain("damaged");
    }

    @Test
    void aResultOfLocateIsRefusedByName() {
        bench("check", "src/test/resources/released/0.1.0/locate.json", "--history", history, "--record")
                .isRefused(2, "is a result of locate");
        assertThat(history).isEmptyDirectory();
    }

    private static RunResult.Builder on(Network network, RunResult.Builder run) {
        run.network = network;
        return run;
    }

    /** Its bus bandwidth is the usual one over {@code factor}, on any number of nodes. */
    private RunResult.Builder onNodes(int nodes, int night, double factor) {
        RunResult.Builder run = quiet(night, _ -> factor);
        run.ranks = 4 * nodes;
        run.devices.clear();
        for (int rank = 0; rank < 4 * nodes; rank++) {
            run.devices.add(new RankInfo(rank, 0, rank, "gpu" + rank / 4, rank % 4, "", "Test GPU"));
        }
        double busFactor = 1 - 1.0 / (1 + nodes);
        run.points.replaceAll(point -> {
            Point.Builder scaled = new Point.Builder(point);
            scaled.timeUs = requireNonNull(point.timeUs()) * busFactor;
            return scaled.build();
        });
        return run;
    }
}
