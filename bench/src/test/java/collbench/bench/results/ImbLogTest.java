package collbench.bench.results;

import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.read;
import static collbench.bench.results.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImbLogTest {
    private static final String LOG = text("imb.log");

    @Test
    void eachBenchmarkAndProcessCountIsARunInCommonTerms() {
        List<RunResult> runs = read(LOG);

        assertThat(runs).allSatisfy(run -> {
            assertThat(List.of(run.tool(), run.toolVersion(), run.status()))
                    .containsExactly("imb", "2021.7", Status.OK);
            assertThat(run.warnings()).isEmpty();
        });
        assertThat(runs)
                .extracting(
                        Logs::collective,
                        RunResult::ranks,
                        run -> last(run).type(),
                        run -> last(run).bytes(),
                        run -> last(run).timeUs(),
                        run -> last(run).busbwGbS())
                .containsExactly(
                        tuple("pt2pt_latency", 2, "char", 1_000_000L, 100.0, 10.0),
                        tuple("all_reduce", 2, "float", 1_000_000L, 100.0, 10.0),
                        tuple("all_reduce", 4, "float", 1_000_000L, 200.0, 7.5),
                        tuple("reduce_scatter", 4, "float", 4_000_000L, 400.0, 7.5),
                        tuple("all_gather", 4, "char", 4_000_000L, 500.0, 6.0),
                        tuple("broadcast", 4, "char", 1_000_000L, 125.0, 8.0),
                        tuple("sendrecv", 4, "char", 1_000_000L, 250.0, 4.0),
                        tuple("barrier", 4, "char", 0L, 3.0, null));
    }

    @ParameterizedTest
    @CsvSource({
        "Benchmark Suite V3.2.4, 1000000",
        "Benchmarks 2018 Update 1, 1000000",
        "Benchmarks 2019 Update 6, 4000000"
    })
    void theSizeOfReduceScatterDependsOnTheRelease(String release, long bytes) {
        assertThat(last(read(LOG.replace("Benchmarks 2021.7", release)).get(3)).bytes())
                .isEqualTo(bytes);
    }

    @Test
    void groupsThatRunAtOnceHaveTheBandwidthOfOne() {
        RunResult run = read(LOG.replace(
                        "Allgather\n# #processes = 4",
                        "Multi-Allgather\n# ( 2 groups of 2 processes each running simultaneous )"))
                .get(4);

        assertThat(List.of(
                        run.ranks(),
                        run.groupRanks(),
                        last(run).bytes(),
                        last(run).busbwGbS()))
                .containsExactly(4, 2, 2_000_000L, 2.0);
    }

    @Test
    void whatWasNotMeasuredOrIsCutIsNamed() {
        List<RunResult> runs = read(LOG.substring(0, LOG.indexOf("125.00") + 2)
                .replace("           40       490.00       520.00       500.00", " time-out.; use \"-time X\""));

        assertThat(runs.get(4).warnings()).containsExactly("the size 1000000 on line 43 was not measured: time-out");
        assertThat(runs.getLast().warnings()).containsExactly("the row on line 50 is cut short or damaged");
        assertThat(runs.getLast().status()).isEqualTo(Status.INCOMPLETE);
    }

    @Test
    void aRateAloneAndDefectsAreRead() {
        RunResult run = only("""
                # Benchmarking Uniband
                # #processes = 2
                       #bytes #repetitions   Mbytes/sec      Msg/sec      defects
                         1024         1000      2500.00      2441406         0.25
                """);

        assertThat(run.points()).extracting(Point::timeUs, Point::algbwGbS).containsExactly(tuple(null, 2.5));
        assertThat(run.status()).isEqualTo(Status.WRONG_DATA);
    }

    private static Point last(RunResult run) {
        return Runs.inCommonTerms(run).getLast();
    }
}
