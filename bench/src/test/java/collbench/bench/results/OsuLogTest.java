package collbench.bench.results;

import static collbench.bench.results.Logs.collective;
import static collbench.bench.results.Logs.interleaved;
import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.prefixed;
import static collbench.bench.results.Logs.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** OSU's less common tables: each is read rightly or named, and none joins the one before it. */
class OsuLogTest {
    private static final String TABLE = """
            # Size       Avg Latency(us)
            4                       2.10
            8                       2.20
            """;
    private static final String FIRST = "# OSU MPI-CUDA Allreduce Latency Test v7.4\n# Datatype: MPI_INT.\n" + TABLE;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OMB Python MPI Bcast Test                | Size (B)  Latency (us)                       | 16 1.50           | broadcast                      | mpi       | python | 1.5 |
            OMB Python MPI Multi Latency Test        | Size (B)  Latency (us)                       | 16 1.50           | pt2pt_multi_latency            | mpi       | python | 1.5 |
            OMB-Py MPI Bandwidth Test                | Size (B)  Bandwidth (MB/s)                   | 16 250.00         | pt2pt_bandwidth                | mpi       | python |     | 0.25
            OSU ReduceScatter Test                   | Size  Lat Avg[us]  Lat Min[us]  Lat Max[us]  | 16 1.50 1.40 1.60 | reduce_scatter                 | mpi       | java   | 1.5 |
            OSU Barrier Test                         | Avg. Latency [us]  Min. Latency [us]         | 1.50 1.40         | barrier                        | mpi       | java   | 1.5 |
            OSU Latency Test                         | Size [B]  Latency [us]  Bandwidth [Gb/s]     | 16 1.50 0.09      | pt2pt_latency                  | mpi       | java   | 1.5 |
            OSU Open MPI Bi-Bandwidth Test           | Size [B]  Bandwidth [MB/s]  Bandwidth [Gb/s] | 16 250.00 2.00    | pt2pt_bi_directional_bandwidth | mpi       | java   |     | 0.25
            OSU UPC++ Broadcast Latency Test v7.4    | Size  Avg Latency(us)                        | 16 1.50           | broadcast                      | upc++     |        | 1.5 |
            OSU UPC++ Async Copy (Get) Test v7.4     | Size  Latency (us)                           | 16 1.50           | async_copy_get                 | upc++     |        | 1.5 |
            OSU OpenSHMEM Put Message Rate Test v7.4 | Size  Messages/s                             | 16 2000000.00     | put_message_rate               | openshmem |        |     | 0.032
            OSU MPI Multiple Bandwidth / Message Rate Test v7.4 | Size  MB/s  Messages/s            | 16 32.00 1999999.00 | pt2pt_multiple_bandwidth_message_rate | mpi |    |     | 0.032
            OSU NCCL-CUDA Bandwidth Test             | Size  Bandwidth (MB/s)                       | 16 250.00         | pt2pt_bandwidth                | nccl      |        |     | 0.25
            """)
    void everyFamilyOfTestsHasARunOfItsOwn(
            String title,
            String heading,
            String row,
            String collective,
            String backend,
            String binding,
            Double timeUs,
            Double algbwGbS) {
        String log = "# " + title + "\n# " + heading + "\n" + row + "\n";
        RunResult run = only(log);

        assertThat(tuple(run.backend(), run.binding(), run.warnings())).isEqualTo(tuple(backend, binding, List.of()));
        assertThat(run.points())
                .extracting(Point::collective, Point::timeUs, Point::algbwGbS)
                .containsExactly(tuple(collective, timeUs, algbwGbS));
        assertThat(read(FIRST + log)).containsExactly(only(FIRST), run);
        assertThat(read(interleaved(prefixed("0: ", log), prefixed("1: ", log))))
                .containsExactly(run, run);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '# Size  Latency (us);16  7.00'                                                         | 6 | has no '# OSU' title
            '# Datatype: MPI_INT.;# Size  Avg Latency(us);4  7.00'                                  | 7 | has no '# OSU' title
            '# Send Buffer on HOST (H) and Receive Buffer on HOST (H);# Size  Bandwidth (MB/s);4  7.00' | 7 | has no '# OSU' title
            '# OSU MPI Gather Latency Test v9;# Size  Latency (ns);16  7.00'                        | 7 | has columns that are not read
            '# OSU OpenSHMEM Atomic Operation Rate Test v7.4;# Operation  Million ops/s  Latency (us);add 2.00 0.50' | 7 | has columns that are not read
            '# OSU MPI Multiple Bandwidth / Message Rate Test v7.4;# [ pairs: 1 ] [ window size: varied ];#  1  2;16  1.50  2.50' | 7 | has a column for each window size
            """)
    void aTableThatIsNotReadIsNamedAndLeavesItsNeighboursAlone(String lines, int line, String cause) {
        String log = lines.replace(';', '\n') + "\nsrun: error: task 1 failed\n";
        List<RunResult> runs = read(FIRST + log + FIRST);

        assertThat(runs)
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("warnings")
                .containsExactly(only(FIRST), only(FIRST));
        assertThat(runs)
                .flatExtracting(RunResult::warnings)
                .singleElement()
                .asString()
                .startsWith("the table on line " + line + " " + cause);
        assertThatThrownBy(() -> read(log)).hasMessageContaining(cause);
    }

    @Test
    void aCollectiveThatDiedAfterItsTitleDoesNotGetTheNextTable() {
        RunResult run = only("# OSU NCCL-CUDA Allreduce Latency Test v7.4\n"
                + "# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n" + TABLE);

        assertThat(tuple(run.status(), run.points())).isEqualTo(tuple(Status.INCOMPLETE, List.of()));
        assertThat(run.warnings()).singleElement().asString().contains("line 3 has no '# OSU' title");
    }

    @Test
    void aRunOfSeveralTypesRepeatsItsHeading() {
        RunResult run = only(FIRST + "# Datatype: MPI_FLOAT.\n" + TABLE);

        assertThat(run.points()).extracting(Point::type).containsExactly("int32", "int32", "float", "float");
        assertThat(run.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', pt2pt_bandwidth_fan, 1",
        "$ mpirun -np 4 /opt/osu_mpi/osu_bw_fan_in | tee osu_a.log, pt2pt_bandwidth_fan_in, 0",
        "$ srun osu_bw_fan_out, pt2pt_bandwidth_fan_out, 0",
        "$ for t in osu_bw_fan_in osu_bw_fan_out; do srun $t; done, pt2pt_bandwidth_fan, 1"
    })
    void theFanTestsPrintRatesUnderHeadingsForTimes(String command, String collective, int warnings) {
        RunResult run = only(command + """

                # OSU MPI Bandwidth Test v7.4
                # Size       Avg Latency(us)   P50 Tail Lat(us)
                1048576             24000.00           23000.00
                """);

        assertThat(run.points())
                .extracting(Point::collective, Point::algbwGbS, Point::timeUs, Point::p50Us)
                .containsExactly(tuple(collective, 24.0, null, null));
        assertThat(run.warnings()).hasSize(warnings);
    }

    @Test
    void oneSidedTestsHaveTheirOwnWordsForValidation() {
        RunResult run = only("""
                # OSU MPI_Accumulate latency Test v7.4
                # Size          Latency (us)          Validation
                1                       1.50              passed
                2                       1.60             skipped
                4                       1.70              failed
                """);

        assertThat(run.points())
                .extracting(Point::timeUs, Point::wrong)
                .containsExactly(tuple(1.5, 0L), tuple(1.6, null), tuple(1.7, 1L));
        assertThat(run.status()).isEqualTo(Status.WRONG_DATA);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Dimensions size = 2 2 \n", "$ mpirun -np 4 osu_neighbor_alltoallw -N graph:edges.csv\n"})
    void theNeighbourhoodsAlltoallwIsKnownByWhatPrecedesItsTitle(String sign) {
        String log = "# OSU MPI All-to-Allw Personalized Exchange Latency Test v7.4\n" + TABLE;

        assertThat(read(sign + log + log))
                .extracting(Logs::collective)
                .containsExactly("neighborhood_alltoallw", "alltoallw");
        assertThat(collective(only(prefixed("alpha: ", sign + log)))).isEqualTo("neighborhood_alltoallw");
    }

    @Test
    void aTestThatHasNoTableIsNoFailedRun() {
        assertThat(only("# OSU MPI Hello World Test v7.4\n2 processes\n" + FIRST))
                .isEqualTo(only(FIRST));
    }

    @ParameterizedTest
    @ValueSource(strings = {"16   inf", "16   -nan", "16   -0.25", "16   2.30alpha:7:7 [0] NCCL INFO done"})
    void aRowWithNoClearFigureIsNamed(String row) {
        assertThat(only(FIRST + row + "\n").warnings()).containsExactly("the row on line 6 is cut short or damaged");
    }
}
