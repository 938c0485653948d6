package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import collbench.bench.results.AtomicFile;
import collbench.bench.results.ResultJson;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
    private static final Path LOGS = Path.of("src/test/resources/logs");

    @TempDir
    Path folder;

    private final Random random = new Random(3);

    @Test
    void givesRatiosSummariesAndWhereTheLeadChanges() {
        Outcome outcome = bench("compare", run("a", _ -> 1), run("b", point -> point % MadeUp.SIZES < 10 ? 0.5 : 1.6));

        assertThat(outcome.exits(0).out())
                .startsWith("a (node0, node1) is 2× slower from 64 B to 32 KiB in all_reduce, against b.\n")
                .contains("Lead: b leads from 64 B to 32 KiB; a leads from 64 KiB to 1 GiB", "grouped by file")
                .containsPattern("a +20 us at 64 B +56.96 GB/s at 1 GiB +1 MiB\n")
                .containsPattern("1 GiB +32987.20 +56.96 +52779.53 +35.60 +0.62 +0.54 to 0.72\n")
                .doesNotContain("Warning", "peak not reached");
    }

    @Test
    void aLeadThatChangesAtEveryFewSizesIsCountedAndNotListed() {
        List<Path> files = Stream.of(0, 1)
                .map(side -> {
                    RunResult.Builder run = MadeUp.night(0, _ -> 1);
                    run.points.clear();
                    for (int size = 0; size < 1024; size++) {
                        double timeUs = (size / 8 % 2 == side ? 100 : 300) * (size + 1.0);
                        run.points.add(MadeUp.point("all_reduce", (size + 1L) << 24, timeUs));
                    }
                    return MadeUp.save(run, folder.resolve(side == 0 ? "a" : "b"));
                })
                .toList();

        assertThat(words(files.toArray()))
                .contains("Lead: a leads at 512 of 1024 sizes; b leads at 512 of 1024 sizes ");
    }

    @Test
    void aResultOfLocateIsRefusedByNameOrSkippedInAFolder() throws IOException {
        Path locate = Files.copy(Path.of("src/test/resources/released/0.1.0/locate.json"), folder.resolve("l.json"));
        String cause = locate + " is a result of locate, which has pairs of ranks and no sweep";

        bench("compare", locate).isRefused(2, cause);
        bench("compare", run("a", _ -> 1), locate).isRefused(2, cause);
        run("b", _ -> 3);
        assertThat(words(folder)).startsWith("b (node0, node1) is 3× slower").contains("skipped " + cause);
    }

    @Test
    void putsEachNameBesideWhatMakesItUnfair() throws IOException {
        String log = Files.readString(LOGS.resolve("current.log"));
        Path other = Files.writeString(folder.resolve("other.log"), log.replace(" float", "double"));

        assertThat(bench("compare", "--group", "x=" + run("a", _ -> 1), "--group=y=" + other)
                        .exits(0)
                        .out())
                .contains("in ranks: 8 for x; 4 for y", "in data type: float for x; double for y")
                .contains("adaptive batches for x; -n 20 for y", "60 GB/s at 1 GiB, peak not reached")
                .containsPattern("nccl +2.27.7 +2.28.3");
    }

    @Test
    void twoOfOneGpuLeadOneOfAnother() throws IOException {
        JsonNode json = json(onGpu("h1", "H100", 0, 1), onGpu("m", "MI300X", 2, 1.52), onGpu("h2", "H100", 4, 1.002));

        assertThat(json.get("gaps")).hasSize(2).allSatisfy(gap -> {
            assertThat(gap.get("faster").asText() + " " + gap.get("slower").asText())
                    .isEqualTo("H100 MI300X");
            assertThat(gap.get("from_bytes").asLong()).isEqualTo(64);
            assertThat(gap.get("to_bytes").asLong()).isEqualTo(1 << 30);
            assertThat(gap.get("ratio").asDouble()).isCloseTo(1.518, within(0.001));
            assertThat(gap.get("low").asDouble()).isBetween(1.0, 1.5);
            assertThat(gap.get("high").asDouble()).isGreaterThan(1.52);
        });
        assertThat(json.get("groups").findValuesAsText("runs")).containsExactly("2", "1");
    }

    @Test
    void oneRunASideCannotTellWhatLaunchNoiseCouldExplain() throws IOException {
        Path first = onHost("first", 1);

        assertThat(words(first, onHost("second", 3)))
                .startsWith("Cannot tell: with one run of a side")
                .contains("5 runs a side", "on host memory are assumed to differ by up to 4×")
                .doesNotContain("leads");
        assertThat(json(first, onHost("second", 3), onHost("third", 1.01)).get("gaps"))
                .isEmpty();
        assertThat(words(first, onHost("tcp", 12))).startsWith("tcp (node0, node1) is 12× slower from 64 B to 1 GiB");
        assertThat(json(run("a", _ -> 1), run("b", _ -> 1.12)).get("answer").asText())
                .isEqualTo("cannot_tell");
    }

    @Test
    void algorithmsThatWereLaunchedApartAreJudgedByTheNoiseOfLaunches() throws IOException {
        Path ring = launch("r", Map.of("ring", 1.0));
        Path staged = launch("s", Map.of("staged", 3.0));

        assertThat(words(ring, staged))
                .startsWith("Cannot tell: with one run of a side")
                .contains("grouped by algorithm");
        assertThat(json("--group", "both=" + ring, staged).get("gaps")).isEmpty();

        for (int i = 0; i < 4; i++) {
            launch("r" + i, Map.of("ring", 1.0));
            launch("s" + i, Map.of("staged", 3.0));
        }
        assertThat(words(folder))
                .startsWith("staged (node0, node1) is 3× slower from 64 B to 1 GiB")
                .contains("Lead: ring leads from 64 B to 1 GiB");
        assertThat(json(folder).get("groups").findValuesAsText("runs")).containsExactly("5", "5");
    }

    @Test
    void oneFileDoesNotMakeOneLaunchOfTwo() {
        RunResult.Builder staged = by(Map.of("staged", 3.0));
        staged.devices.replaceAll(rank -> new RankInfo(rank.rank(), 0, 77, rank.host(), rank.device(), "", "Test GPU"));
        Path both = folder.resolve("both.json");
        AtomicFile.write(
                both, out -> ResultJson.write(List.of(by(Map.of("ring", 1.0)).build(), staged.build()), out));

        assertThat(words(both)).startsWith("Cannot tell: with one run of a side");
    }

    @Test
    void algorithmsThatTieAheadOfTheRestLeadTogether() {
        Path all = launch("all", Map.of("library", 3.0, "ring", 1.0, "auto", 1.0));

        assertThat(words("--group", "all=" + all)).contains("Lead: auto and ring lead from 64 B to 1 GiB");
    }

    @Test
    void runsMergedIntoOneFileGiveTheirSpread() throws IOException {
        JsonNode scattered = json(merged("a", 1, 1.9), merged("b", 1.7, 1.8));
        JsonNode steady = json(merged("a", 1, 1.004), merged("b", 1.1, 1.103));

        assertThat(scattered.get("answer").asText()).isEqualTo("cannot_tell");
        assertThat(scattered.get("runs_needed").asInt()).isGreaterThan(5);
        assertThat(steady.get("gaps").findValuesAsText("slower")).containsExactly("b", "b");
        assertThat(steady.at("/gaps/0/ratio").asDouble()).isCloseTo(1.099, within(0.001));
    }

    @Test
    void namedGroupsTakeFoldersPatternsAndTheFilesThatFollow() throws IOException {
        for (int launch = 0; launch < 5; launch++) {
            noisy("old/" + launch, 0, _ -> 1);
            noisy("new/" + launch + ".json", 0, point -> point >= 10 && point < 13 ? 1.2 : 1);
        }
        Files.writeString(folder.resolve("old/notes.txt"), "rack 7");
        Path before = folder.resolve("old");
        Path after = folder.resolve("new");

        JsonNode json = json("--group", "before=" + before, "--group", "after=" + after + "/*.json");

        assertThat(json.get("gaps")).singleElement().satisfies(gap -> {
            assertThat(gap.get("slower").asText()).isEqualTo("after");
            assertThat(List.of(
                            gap.get("from_bytes").asLong(), gap.get("to_bytes").asLong()))
                    .containsExactly(64L << 10, 256L << 10);
            assertThat(1.2).isBetween(gap.get("low").asDouble(), gap.get("high").asDouble());
        });
        assertThat(json.get("warnings").toString()).contains("notes.txt");
        assertThat(json(
                                "--group",
                                "x=" + before.resolve("0"),
                                before.resolve("1"),
                                "--group",
                                "y=" + after,
                                "--group",
                                "x=" + before.resolve("2"))
                        .get("groups")
                        .findValuesAsText("runs"))
                .containsExactly("3", "5");
        assertThat(bench("compare", before, "--group", "y=" + after).exits(2).err())
                .contains("is in no group");
        assertThat(bench("compare", "--group", after).exits(2).err()).contains("NAME=PATH");
    }

    @Test
    void noDifferenceComesWithWhatWouldHaveShown() throws IOException {
        for (int launch = 0; launch < 10; launch++) {
            noisy((launch < 5 ? "a/" : "b/") + launch, 0, _ -> 1);
        }

        assertThat(words("--group", "a=" + folder.resolve("a"), "--group", "b=" + folder.resolve("b")))
                .startsWith("No difference: a gap of 3% at all sizes would have shown.");
    }

    @Test
    void copiesOfARunCountOnce() throws IOException {
        for (int copy = 0; copy < 5; copy++) {
            Files.createDirectories(folder.resolve("a"));
            Files.createDirectories(folder.resolve("b"));
            run("a/" + copy, _ -> 1);
            run("b/" + copy, _ -> 1.1);
        }

        JsonNode json = json("--group", "a=" + folder.resolve("a"), "--group", "b=" + folder.resolve("b"));

        assertThat(json.get("gaps")).isEmpty();
        assertThat(json.get("warnings")).hasSize(8);
    }

    @Test
    void runsAreGroupedByTheSettingThatDiffers() throws IOException {
        for (int launch = 0; launch < 6; launch++) {
            RunResult.Builder run = MadeUp.night(0, scattered(launch < 3 ? _ -> 1 : _ -> 1.2));
            run.labels.put("launch", "" + launch);
            if (launch >= 3) {
                run.settings.put("NCCL_ALGO", "Tree");
            }
            MadeUp.save(run, folder.resolve("" + launch));
        }

        assertThat(words(folder))
                .startsWith("NCCL_ALGO=Tree (node0, node1) is 20% slower from 64 B to 1 GiB in all_")
                .contains("against NCCL_ALGO not set.", "grouped by set-up, versions and settings");
    }

    @Test
    void namesBothDegradedPairsBesideTwoHealthyOnes() throws IOException {
        JsonNode json =
                json(noisy("a", 0, _ -> 2), noisy("b", 2, _ -> 1), noisy("c", 4, _ -> 2), noisy("d", 6, _ -> 1));

        assertThat(Set.copyOf(json.get("gaps").findValuesAsText("slower")))
                .containsExactlyInAnyOrder("node0+node1", "node4+node5");
    }

    @Test
    void namesANodeThatIsSlowInPartAndOtherwiseNobody() throws IOException {
        noisy("a", 0, _ -> 1);
        noisy("b", 2, _ -> 1);
        noisy("c", 4, point -> point == 7 ? 1.6 : 1);
        noisy("d", 6, _ -> 1);
        assertThat(json(folder).get("gaps")).isEmpty();

        noisy("d", 6, point -> point == 23 || point == 24 ? 1.25 : 1);
        assertThat(words(folder)).containsPattern("^node6.node7 is 2\\d% slower from 512 MiB to 1 GiB in all_reduce");

        MadeUp.save(MadeUp.night(6, point -> point >= 12 && point < 20 ? 3 : 1), folder.resolve("d"));
        assertThat(words(folder))
                .startsWith("node6+node7 is 3× slower from 256 KiB to 32 MiB in all_reduce, against its peers.");
    }

    @Test
    void namesANodeThatIsSlowInPlaceOnly() throws IOException {
        for (int node = 0; node < 3; node++) {
            RunResult.Builder run = MadeUp.night(2 * node, scattered(_ -> 1));
            for (Point point : List.copyOf(run.points)) {
                Point.Builder inPlace = new Point.Builder(point);
                inPlace.inPlace = true;
                inPlace.timeUs *= node == 0 ? 2 : 1;
                run.points.add(inPlace.build());
            }
            MadeUp.save(run, folder.resolve("" + node));
        }

        assertThat(json(folder).get("gaps")).hasSize(2).allSatisfy(gap -> {
            assertThat(gap.get("slower_hosts").toString()).isEqualTo("[\"node0\",\"node1\"]");
            assertThat(gap.get("in_place").asBoolean()).isTrue();
        });
    }

    @Test
    void aLargeFleetNamesEverySlowNodeWithin120Columns() throws IOException {
        for (int node = 0; node < 60; node++) {
            noisy(
                    "a-rather-long-name-for-the-log-of-one-node-".repeat(3) + node,
                    2 * node,
                    node % 5 == 0 ? _ -> 1.4 : _ -> 1);
        }

        String text = bench("compare", folder).exits(0).out();

        assertThat(text.lines()).allMatch(line -> line.length() <= 120);
        assertThat(text).contains("#1 the other 48");
        assertThat(text.substring(0, text.indexOf("== Groups")).lines().filter(line -> line.startsWith("- node")))
                .hasSize(12);
    }

    @Test
    void aLaunchThatWasCutShortCostsOnlyItsOwnSizes() throws IOException {
        for (int launch = 0; launch < 6; launch++) {
            Files.createDirectories(folder.resolve(launch < 3 ? "a" : "b"));
            RunResult.Builder run = MadeUp.night(0, scattered(launch < 3 ? _ -> 1 : point -> point > 45 ? 2 : 1));
            run.points.subList(launch == 0 ? 30 : 50, 50).clear();
            MadeUp.save(run, folder.resolve((launch < 3 ? "a/" : "b/") + launch));
        }

        assertThat(words("--group", "a=" + folder.resolve("a"), "--group", "b=" + folder.resolve("b")))
                .contains("slower from 128 MiB to 1 GiB in all_gather");
    }

    @Test
    void aNameStaysTextInEveryFormat() {
        Object[] groups = {"--group", "+a|*b*=" + run("a", _ -> 2), "--group", "<i>=" + run("b", _ -> 1), "--format"};
        Function<String, String> as = format ->
                compare(Stream.concat(Stream.of(groups), Stream.of(format)).toArray());

        assertThat(as.apply("md"))
                .startsWith("\\+a\\|\\*b\\* (node0, node1) is 2× slower")
                .doesNotContain(" <i>");
        assertThat(as.apply("csv").lines())
                .hasSize(101)
                .anyMatch(line ->
                        line.matches("'\\+a\\|\\*b\\*,1,all_reduce,library,float,sum,-1,false,64,40.00.*,slower,,"))
                .anyMatch(line -> line.matches("<i>,1,all_reduce,.*,64,20.00.*,2.0,1.33+\\d*,(3.0|2.99)\\d*,faster,,"));
        assertThat(bench("compare", folder, "--format", "xml").exits(2).err()).contains("text, md, csv, json");
    }

    @Test
    void aFailedRunIsNamedWithItsFileAndHosts() {
        RunResult.Builder failed = MadeUp.night(4, _ -> 1);
        failed.points.clear();
        failed.status = Status.TIMEOUT;

        assertThat(words(run("a", _ -> 1), run("b", _ -> 1.01), MadeUp.save(failed, folder.resolve("c"))))
                .contains("Warning: " + folder.resolve("c") + " (node4, node5): the run failed, with status timeout");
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
                .containsPattern("1 MiB +52.43 +15.00 +52.43 +15.00 +1.00 ");
    }

    @Test
    void saysSoWhereThereIsNothingToCompare() {
        assertThat(bench("compare", LOGS.resolve("current.log"), LOGS.resolve("rccl.json"))
                        .exits(0)
                        .out())
                .contains("no collective in common");
    }

    @Test
    void aFolderLosesNoEntryInSilence() throws IOException {
        for (int node = 0; node < 4; node++) {
            noisy("nodes/" + node, 2 * node, _ -> 1);
        }
        Path nodes = folder.resolve("nodes");
        Files.writeString(nodes.resolve("comparison.csv"), compare(nodes, "--format=csv"));
        Files.writeString(
                nodes.resolve("slow.csv"),
                bench("export", noisy("slow", 20, _ -> 2)).exits(0).out());
        noisy("nodes/rack2/other", 30, _ -> 1);

        JsonNode json = json(nodes);

        assertThat(json.at("/gaps/0/slower_hosts").toString()).isEqualTo("[\"node20\",\"node21\"]");
        assertThat(json.get("warnings").toString())
                .contains("rack2: subfolders are not read", "comparison.csv: it is the CSV of a comparison");
    }

    @Test
    void aRunThatWasSavedInSeveralFormatsCountsOnce() throws IOException {
        Path saved = Files.createDirectory(folder.resolve("saved"));
        Outcome sweep = bench(
                "all_reduce",
                "-t",
                2,
                "-b",
                8,
                "-e",
                64,
                "-n",
                5,
                "--output",
                saved.resolve("a.csv"),
                "--output",
                saved.resolve("c.json"));
        Files.writeString(saved.resolve("b.log"), sweep.exits(0).out());

        JsonNode json = json("--group", "x=" + saved, "--group", "y=" + run("other", _ -> 1));

        assertThat(json.at("/groups/0/files").toString()).isEqualTo("[\"" + saved.resolve("c.json") + "\"]");
    }

    @Test
    void aRunInTwoGroupsGetsAWarning() throws IOException {
        Path shared = noisy("all/0", 0, _ -> 1);
        noisy("all/1", 0, _ -> 1);

        assertThat(words("--group", "new=" + shared, "--group", "old=" + shared.getParent()))
                .contains("has a run that is in both new and old");
    }

    @Test
    void aFaultyNodeDoesNotHideTheGapOfAnotherKind() throws IOException {
        for (int node = 0; node < 8; node++) {
            noisy("" + node, 2 * node, node == 3 ? _ -> 3 : _ -> 1);
        }
        RunResult.Builder stale = MadeUp.night(40, scattered(_ -> 1.25));
        stale.libraries.put("nccl", "2.21.5");
        MadeUp.save(stale, folder.resolve("stale"));

        assertThat(words(folder))
                .startsWith("node6+node7 is 3× slower")
                .containsPattern("nccl 2.21.5 .node40, node41. is 2\\d% slower from 64 B to 1 GiB")
                .contains("Lead: nccl 2.27.7 leads from 64 B to 1 GiB", "the reference: 7 runs");
    }

    @Test
    void aNodeThatIsSlowInTwoKindsHasANameInEach() throws IOException {
        for (int launch = 0; launch < 10; launch++) {
            RunResult.Builder run = MadeUp.night(2 * (launch % 5), scattered(launch % 5 == 0 ? _ -> 2 : _ -> 1));
            run.libraries.put("nccl", launch < 5 ? "1" : "2");
            MadeUp.save(run, folder.resolve("" + launch));
        }

        assertThat(json(folder).get("groups").findValuesAsText("name"))
                .containsExactly("nccl 1", "nccl 2", "node0+node1, nccl 1", "node0+node1, nccl 2");
    }

    @Test
    void theRunsOfALogThatFailAlikeGetOneWarning() throws IOException {
        List<RunResult> runs = Stream.of("all_reduce", "all_gather")
                .map(collective -> {
                    RunResult.Builder run = MadeUp.night(0, _ -> 1);
                    run.points.removeIf(point -> !point.collective().equals(collective));
                    run.status = Status.TIMEOUT;
                    return run.build();
                })
                .toList();
        AtomicFile.write(folder.resolve("log"), out -> ResultJson.write(runs, out));

        assertThat(json(folder.resolve("log"), run("a", _ -> 1.01)).get("warnings"))
                .hasSize(1);
    }

    @Test
    void aSlowNodesLineNamesAllItsCollectives() throws IOException {
        for (int node = 0; node < 4; node++) {
            noisy("" + node, 2 * node, _ -> 1);
        }
        noisy("slow", 20, point -> point < MadeUp.SIZES ? 2 : 1.9);

        assertThat(words(folder)).containsPattern("in all_reduce, against its peers \\([^)]*\\); also in all_gather");
    }

    @Test
    void nodesThatWereEachRunThriceAllGetTheirLine() throws IOException {
        for (int launch = 0; launch < 24; launch++) {
            int node = launch / 3;
            noisy("n" + launch, 2 * node, _ -> node < 2 ? 3 - node : node == 2 ? 1.3 : 1);
        }

        assertThat(words(folder).split("== Groups", 2)[0])
                .contains("- node0+node1 is", "- node2+node3 is", "- node4+node5 is")
                .doesNotContain("further gap");
    }

    @Test
    void noneIsSlowCountsOnlyWhatWasJudged() throws IOException {
        for (int node = 0; node < 8; node++) {
            RunResult.Builder run = MadeUp.night(2 * node, scattered(_ -> 1));
            run.points
                    .subList(node == 0 ? 0 : node == 1 ? MadeUp.SIZES : 50, 50)
                    .clear();
            run.status = node == 0 ? Status.TIMEOUT : Status.OK;
            MadeUp.save(run, folder.resolve("" + node));
        }

        assertThat(words(folder))
                .containsPattern("^None of the 7 nodes is slow: a gap of \\d+% would have shown. 1 run failed.")
                .contains("Not judged: node2+node3 has no all_gather", "at a single size counts only if it is over 3×");
    }

    @Test
    void whatCouldNotBeReadIsInTheAnswer() throws IOException {
        String log = Files.readString(LOGS.resolve("current.log")).replaceAll("(?m)^", "gpu1: ");
        Path gathered =
                Files.writeString(folder.resolve("pdsh"), log + "\npdsh@head: gpu2: ssh exited with exit code 255\n");

        assertThat(json(gathered, run("a", _ -> 1)).get("warnings").toString()).contains("gpu2 failed");
    }

    @Test
    void extremeRatiosStayReadable() {
        assertThat(words(run("a", _ -> 1), run("b", _ -> 400))).contains(" 0.0025 0.0022 to 0.0029");
        assertThat(words(run("a", _ -> 1), run("b", _ -> 2.1))).containsPattern("interval 1.\\d\\d× to 2.\\d×");
        assertThat(words(merged("c", 1, 300), merged("d", 2, 900)))
                .startsWith("Cannot tell: the launches scatter so widely that any gap could hide.");
    }

    private static String words(Object... arguments) {
        return compare(arguments).replaceAll("\\s+", " ");
    }

    private static JsonNode json(Object... arguments) throws IOException {
        return ResultJson.mapper()
                .readTree(compare(Stream.concat(Stream.of(arguments), Stream.of("--format=json"))
                        .toArray()));
    }

    private static String compare(Object... arguments) {
        return bench(Stream.concat(Stream.of("compare"), Stream.of(arguments)).toArray())
                .exits(0)
                .out();
    }

    private IntToDoubleFunction scattered(IntToDoubleFunction factor) {
        return point -> factor.applyAsDouble(point) * Math.exp(0.01 * random.nextGaussian());
    }

    private Path noisy(String name, int firstNode, IntToDoubleFunction factor) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return MadeUp.save(MadeUp.night(firstNode, scattered(factor)), folder.resolve(name));
    }

    private Path onHost(String name, double factor) {
        RunResult.Builder run = MadeUp.night(0, _ -> factor);
        run.memory = "host";
        return MadeUp.save(run, folder.resolve(name));
    }

    private Path launch(String name, Map<String, Double> factors) {
        return MadeUp.save(by(factors), folder.resolve(name));
    }

    /** On host memory, with each algorithm at so many times the usual time. */
    private RunResult.Builder by(Map<String, Double> factors) {
        RunResult.Builder run = MadeUp.night(0, _ -> 1);
        run.memory = "host";
        run.points.clear();
        new TreeMap<>(factors)
                .forEach((algorithm, factor) -> MadeUp.night(0, scattered(_ -> factor))
                        .points
                        .forEach(point -> {
                            Point.Builder ours = new Point.Builder(point);
                            ours.algorithm = algorithm;
                            run.points.add(ours.build());
                        }));
        return run;
    }

    private Path onGpu(String name, String model, int firstNode, double factor) {
        RunResult.Builder run = MadeUp.night(firstNode, _ -> factor);
        run.devices.replaceAll(rank -> new RankInfo(rank.rank(), 0, 0, rank.host(), rank.device(), "", model));
        return MadeUp.save(run, folder.resolve(name));
    }

    private Path merged(String name, double... factors) {
        List<RunResult> runs = Arrays.stream(factors)
                .mapToObj(factor -> MadeUp.night(0, _ -> factor).build())
                .toList();
        AtomicFile.write(folder.resolve(name), out -> ResultJson.write(runs, out));
        return folder.resolve(name);
    }

    private Path run(String name, IntToDoubleFunction factor) {
        return MadeUp.save(MadeUp.night(0, factor), folder.resolve(name));
    }
}
