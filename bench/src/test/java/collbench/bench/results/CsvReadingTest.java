package collbench.bench.results;

import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.read;
import static collbench.bench.results.Logs.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import collbench.bench.testing.MadeUp;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReadingTest {
    private static final String SHORT = "collective,bytes,in_place,time_us,status\n";

    @ParameterizedTest
    @ValueSource(strings = {"current.log", "osu.log", "imb.log", "nccl.json", "rccl.json"})
    void anExportReadsBackWithTheSameFiguresAndSetUp(String log) throws IOException {
        List<RunResult> runs = read(text(log));

        assertThat(read(csv(runs))).zipSatisfy(runs, (back, run) -> {
            assertThat(back)
                    .usingRecursiveComparison()
                    .comparingOnlyFields(
                            "tool",
                            "toolVersion",
                            "status",
                            "ranks",
                            "backend",
                            "memory",
                            "startTime",
                            "libraries",
                            "labels",
                            "points")
                    .isEqualTo(run);
            assertThat(back.devices().stream().map(RankInfo::host))
                    .isEqualTo(run.devices().stream().map(RankInfo::host).toList());
        });
    }

    @Test
    void theReleasedColumnsAreEnough() throws IOException {
        Path released = Path.of("src/test/resources/released/0.1.0");

        assertThat(only(Files.readString(released.resolve("sweep.json.csv"))).points())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("batches", "tail", "perRank")
                .isEqualTo(
                        only(Files.readString(released.resolve("sweep.json"))).points());
    }

    @Test
    void aSpreadsheetMayHaveSavedIt() throws IOException {
        String csv = csv(read(text("current.log")));
        String german = csv.replace("; ", "@")
                .replace(',', ';')
                .replaceAll("(?<=;\\d{1,9})\\.(?=\\d+;)", ",")
                .replaceAll(";(nccl-tests=.*)@([^;]*)", ";\"$1; $2\"");

        for (String saved : List.of(
                "\uFEFF" + csv.replace("false", "FALSE").replace("true", "TRUE"),
                "\uFEFF\"" + csv.strip().replace(",", "\",\"").replace("\r\n", "\"\n\"") + "\"",
                "Rack 7,,,\n,,,\n" + csv + ",,,\n",
                csv.replace(',', '\t'),
                csv.replace("1073741824", "\"1,073,741,824\"").replace("26843.5", "\"26,843.50\""),
                "sep=;\n" + german)) {
            assertThat(read(saved)).as(saved).isEqualTo(read(csv));
        }
        assertThat(read(csv + csv)).hasSize(2);
        assertThat(only("time_us;bytes;collective\n2,5;8;all_reduce").points())
                .extracting(Point::timeUs)
                .containsExactly(2.5);
    }

    @Test
    void aFailedRunStaysFailedAndTextStaysText() throws IOException {
        RunResult.Builder run = MadeUp.night(0, _ -> 1);
        run.verdict = Verdict.FAIL;
        run.labels.put("Rack", "=1+1,\n\"two\"");

        RunResult back = only(csv(List.of(run.build())));

        assertThat(back.labels()).isEqualTo(run.labels);
        assertThat(Verdict.of(back.allFindings())).isEqualTo(Verdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            all_reduce,1.07374E+09,false,2.5,ok | on line 2, bytes '1.07374E+09' was rounded by a spreadsheet
            all_reduce,8,false,"2,500",ok       | on line 2, time_us '2,500' may or may not have decimals
            all_reduce,8,false,fast,ok          | on line 2, time_us 'fast' is no number
            all_reduce,8,perhaps,2.5,ok         | is neither true nor false
            all_reduce,8,false,2.5,fine         | status 'fine' is none of ok,
            all_reduce,8,false,2.               | the row on line 2 is cut short
            all_reduce,8,false,2,5,ok           | the row on line 2 is cut short
            ''                                  | the CSV has no rows
            """)
    void whatCannotBeTrustedIsRefusedWithItsLine(String row, String cause) {
        assertThatThrownBy(() -> read(SHORT + row)).hasMessageContaining(cause);
    }

    @Test
    void rcclTestsCsvMayBeSavedAgainOrAppendedTo() {
        String csv = """
                numCycle,collective,ranks,rankspernode,gpusperrank,size,type,redop,inplace,time,algbw,busbw,#wrong
                0,"AllReduce",8,8,1,4096,"float","sum",0,40.96,0.1,0.175,"N/A"
                """;

        assertThat(only(csv).points())
                .extracting(Point::bytes, Point::timeUs, Point::busbwGbS, Point::wrong)
                .containsExactly(tuple(4096L, 40.96, 0.175, null));
        assertThat(only("\uFEFF" + csv.replace("\"", "").replace(',', ';').replace('.', ',')))
                .isEqualTo(only(csv));
        assertThat(only(csv.replace(",8,8,", ",16,8,")).labels()).containsEntry("nodes", "2");
        assertThat(read(csv + csv)).containsExactly(only(csv), only(csv));
    }

    private static String csv(List<RunResult> runs) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ResultCsv.write(runs, out);
        return out.toString(UTF_8);
    }
}
