package collbench.bench.results;

import static collbench.bench.results.Logs.gzip;
import static collbench.bench.results.Logs.nodeLog;
import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.read;
import static collbench.bench.results.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.testing.InProcess;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.Certificate;
import collbench.core.result.Check;
import collbench.core.result.RunResult;
import collbench.core.result.SoakLog;
import collbench.core.result.Survey;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
    private static final Path LOCATE = Path.of("src/test/resources/released/0.1.0/locate.json");

    @TempDir
    Path folder;

    @Test
    void aFolderGivesItsResultsWithTheirSourcesAndNamesTheRest() throws IOException {
        Path first = Files.writeString(folder.resolve("a.log"), text("current.log"));
        Path second = Files.write(folder.resolve("b.log.gz"), gzip(nodeLog("gamma", 20)));
        Files.writeString(folder.resolve("notes.txt"), "ask the vendor");
        Files.createDirectory(folder.resolve("old"));

        Outcome outcome = InProcess.bench("export", folder).exits(0);

        assertThat(outcome.out().lines().findFirst().orElseThrow())
                .endsWith(",transport,network,verdict,file,hosts,gpu,versions"
                        + ",library_algorithm,library_protocol,library_channels,cliffs"
                        + ",calls,group_size,group_stride,pass_time_us");
        assertThat(cells(outcome, "run", "file", "hosts", "gpu", "versions"))
                .containsExactly(
                        List.of("1", first.toString(), "alpha beta", "Test GPU", "nccl-tests=2.19.6; nccl=2.28.3"),
                        List.of("2", second.toString(), "gamma", "Test GPU", ""));
        assertThat(outcome.err())
                .contains("skipped " + folder.resolve("notes.txt"), "skipped " + folder.resolve("old"))
                .hasLineCount(2);
        assertThat(InProcess.bench("export", folder.resolve("old")).exits(2).err())
                .contains("holds no result");
    }

    @Test
    void resultsOfLocateGiveTheirPairs() throws IOException {
        Survey survey = only(Files.readString(LOCATE)).survey();

        Outcome outcome = InProcess.bench("export", LOCATE, LOCATE).exits(0);

        assertThat(cells(outcome, "run", "rank_a", "rank_b", "bytes"))
                .hasSize(2 * survey.pairs().size() * survey.sizesBytes().size());
        assertThat(Double.valueOf(cells(outcome, "time_us").getFirst().getFirst()))
                .isEqualTo(survey.pairs().getFirst().timeUs().getFirst());
        assertThatThrownBy(() -> read(outcome.out())).hasMessageContaining("pairs of locate");
        assertThat(InProcess.bench("export", LOCATE, Logs.FOLDER.resolve("current.log"))
                        .exits(0)
                        .err())
                .contains("run 1 is of locate");
    }

    @Test
    void resultsOfCertifyAndSoakAreReadWhole() {
        RunResult.Builder run = new RunResult.Builder();
        run.checks = List.of(new Check(
                Check.Scope.HOST,
                "alpha",
                List.of("alpha"),
                "all_reduce",
                1024,
                90,
                100.0,
                "link rate",
                true,
                0,
                null));
        run.certificate = new Certificate(0.85, 1, List.of(), List.of(), List.of());
        run.stalls = List.of();
        run.soak = new SoakLog(60, 60, 250_000, 0, 0, 1, List.of(), List.of(), List.of());
        Path file = MadeUp.save(run, folder.resolve("rack.json"));

        assertThat(ResultFiles.read(file, Hints.NONE)).containsExactly(run.build());
        assertThat(InProcess.bench("export", file).exits(0).out())
                .contains("1,host,alpha,alpha,all_reduce,1024,90.0,100.0");
    }

    @Test
    void aDamagedRowOfOurOwnTableIsNamedToo() throws IOException {
        Path log = Files.writeString(
                folder.resolve("ours.log"),
                "# collbench version 0.1.0\n" + nodeLog("alpha", 20).replaceFirst("52.43", "5?.43"));

        assertThat(InProcess.bench("export", log).exits(0).err()).contains("the row on line 11 is cut short");
    }

    private static List<List<String>> cells(Outcome outcome, String... columns) throws IOException {
        try (CsvReader<NamedCsvRecord> csv = CsvReader.builder().ofNamedCsvRecord(outcome.out())) {
            return csv.stream()
                    .map(row -> Stream.of(columns).map(row::getField).toList())
                    .distinct()
                    .toList();
        }
    }
}
