package collbench.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.Hints;
import collbench.bench.results.NcclTable;
import collbench.bench.results.Placements;
import collbench.bench.results.ResultFiles;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.bench.text.CliffWords;
import collbench.core.result.Cliff;
import collbench.core.result.LibraryChoice;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library's choices and the cliffs, from a result into every output and back. */
class ChoicesAndCliffsTest {
    private static final LibraryChoice TREE = new LibraryChoice("TREE", "LL", 2);
    private static final LibraryChoice RING = new LibraryChoice("RING", "SIMPLE", 16);
    private static final Cliff CLIFF = new Cliff(
            "all_reduce", "library", "float", "sum", -1, false, 98_304, 100_352, 20, 50, 2.4, 2.6, TREE, RING);

    @TempDir
    Path folder;

    @Test
    void everyOutputShowsTheCliff() {
        RunResult.Builder run = night(0, 100_000);
        run.cliffs = List.of(CLIFF);
        run.verdict = Verdict.PASS;
        OutputFiles.of(
                        Stream.of("json", "csv", "md", "html", "xml", "prom")
                                .map(ending -> folder.resolve("run." + ending))
                                .toList(),
                        Optional.empty())
                .save(run.build());

        for (String ending : List.of("md", "html", "xml")) {
            assertThat(folder.resolve("run." + ending))
                    .content()
                    .contains(
                            "2.5 times slower at 98 KiB than at 96 KiB",
                            "RING SIMPLE, 16 channels",
                            "TREE LL, 2 channels");
        }
        assertThat(folder.resolve("run.html")).content().contains("64 B to 64 KiB", "128 KiB to 1 GiB");
        assertThat(folder.resolve("run.csv"))
                .content()
                .containsOnlyOnce("98304-100352")
                .containsPattern(",131072,.*,RING,SIMPLE,16,98304-100352:2.500");
        assertThat(folder.resolve("run.prom"))
                .content()
                .containsPattern("collbench_cliff_bytes\\{.*all_reduce.*} 100352\n");
        assertThat(Outcome.result(folder.resolve("run.json")).cliffs()).containsExactly(CLIFF);
        assertThat(choicesIn(folder.resolve("run.csv")))
                .isEqualTo(choicesIn(folder.resolve("run.json")))
                .contains(TREE, RING);
    }

    @Test
    void onlyASearchThatEndedSaysThatThereIsNone() {
        RunResult.Builder run = night(0, 100_000);
        run.endTime = run.startTime;
        assertThat(CliffWords.of(run.build())).isEmpty();
        run.cliffs = List.of();
        assertThat(CliffWords.of(Outcome.result(MadeUp.save(run, folder.resolve("run.json")))))
                .singleElement()
                .asString()
                .startsWith("No cliff was found");
        run.error = "interrupted";
        assertThat(CliffWords.of(run.build())).isEmpty();
    }

    @Test
    void checkAndCompareNameTheSizesWhoseChoiceChanged() {
        Path history = folder.resolve("history");
        // Of a release that did not record choices.
        check(MadeUp.night(0, _ -> 1), history);
        for (int night = 1; night < 4; night++) {
            assertThat(check(night(night, 100_000), history)).isNotEmpty().doesNotContain("choice");
        }
        RunResult.Builder changed = night(4, 1 << 20);
        changed.cliffs = List.of(CLIFF);

        assertThat(check(changed, history))
                .contains("library's choice in all_reduce (float, sum, out of place) at 128 KiB to 512 KiB:"
                        + " RING SIMPLE, 16 channels -> TREE LL, 2 channels");
        assertThat(InProcess.bench(
                                "compare",
                                MadeUp.save(night(0, 100_000), folder.resolve("a.json")),
                                MadeUp.save(changed, folder.resolve("b.json")))
                        .exits(0)
                        .out())
                .containsPattern(
                        "library's choice in all_gather .* at 128 KiB to 512 KiB: RING SIMPLE, 16 channels .*;\\s+TREE LL");
    }

    @Test
    void theColumnsOfRcclTestsAreWrittenAndRead() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        NcclTable table = new NcclTable(
                new PrintStream(out, true, UTF_8),
                new NcclTable.Columns(true, false, 0, Placements.OUT_OF_PLACE, true));
        RunResult run = night(0, 100).build();
        table.header(run, "all_reduce", "library");
        table.row(run.points().getFirst());
        table.row(MadeUp.point("all_reduce", 128, 20));
        String longName = "         256            64     float     sum      -1    20.00    0.01    0.02       0"
                + "COLLNET_DIRECT    SIMPLE           4\n";

        assertThat(out.toString(UTF_8))
                .contains("#wrong      algo     proto   nchannels ", "0    TREE        LL           2 ");
        assertThat(choicesIn(Files.writeString(folder.resolve("run.log"), out.toString(UTF_8) + longName)))
                .containsExactly(TREE, null, new LibraryChoice("COLLNET_DIRECT", "SIMPLE", 4));
    }

    private List<LibraryChoice> choicesIn(Path file) {
        return ResultFiles.read(file, Hints.NONE).getFirst().points().stream()
                .map(Point::libraryChoice)
                .toList();
    }

    private String check(RunResult.Builder run, Path history) {
        return InProcess.bench(
                        "check", MadeUp.save(run, folder.resolve("night.json")), "--history", history, "--record")
                .out();
    }

    private static RunResult.Builder night(int night, long ringFromBytes) {
        RunResult.Builder run = MadeUp.night(night, _ -> 1);
        run.points.replaceAll(point -> {
            Point.Builder chosen = new Point.Builder(point);
            chosen.libraryChoice = point.bytes() < ringFromBytes ? TREE : RING;
            return chosen.build();
        });
        return run;
    }
}
