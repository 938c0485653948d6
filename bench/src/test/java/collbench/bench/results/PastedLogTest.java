package collbench.bench.results;

import static collbench.bench.results.Logs.nodeLog;
import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.read;
import static collbench.bench.results.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that went through a web page, a terminal or somebody's scissors. */
class PastedLogTest {
    private static final String LOG = nodeLog("alpha", 20);
    private static final String OSU = """
            # OSU MPI Allreduce Latency Test v7.5
            # Size       Avg Latency(us)
            4                       2.10
            8                       2.25
            """;

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
            '(?m)^#'              -> ''
            '#'                   -> ''
            '#'                   -> '\\\\#'
            ' +'                  -> ' '
            ' +'                  -> '\t'
            ' '                   -> '\u00A0'
            ' '                   -> '&nbsp;'
            '(?m)$'               -> '<br>'
            '\\n'                 -> '\\r\\r\\n'
            '(?m)^ +(\\d.*)$'     -> '| $1 |'
            '(?m)^(.+)$'          -> '`$1`'
            ' -1'                 -> ' \u22121'
            '(?<= )(\\d+)\\.(\\d\\d?)(?=\\s)' -> '$1,$2'
            """)
    void theFormOfTheTextChangesNothing(String from, String to) {
        for (String log : List.of(LOG, OSU, text("current.log"), text("imb.log"))) {
            assertThat(read(log.replaceAll(from, to.replace("\\r", "\r").replace("\\n", "\n"))))
                    .isEqualTo(read(log));
        }
    }

    @Test
    void wrappedLinesAreJoinedOrNamed() {
        for (int width = 60; width <= 135; width++) {
            RunResult run = only(LOG.replaceAll("(.{" + width + "})(?=.)", "$1\n"));

            assertThat(only(LOG).points()).as("width %d", width).containsAll(run.points());
            assertThat(run.points().size() == 6 || !run.warnings().isEmpty())
                    .as("width %d", width)
                    .isTrue();
            if (width % 20 == 0 && width >= 80) {
                assertThat(run).as("width %d", width).isEqualTo(only(LOG));
            }
        }
    }

    @Test
    void aLogThatIsCutAnywhereHasNoWrongFigure() {
        for (String log : List.of(LOG, OSU)) {
            for (int length = log.lastIndexOf("(us)") + 4; length < log.length(); length++) {
                RunResult run = only(log.substring(0, length));

                assertThat(only(log).points())
                        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("collective")
                        .containsAll(run.points());
            }
        }
        RunResult cut = only(OSU + "16                      2.");
        assertThat(cut.warnings()).containsExactly("the row on line 5 is cut short or damaged");
        assertThat(cut.status()).isEqualTo(Status.INCOMPLETE);
        assertThat(only(OSU.strip())).isEqualTo(only(OSU));
    }

    @Test
    void aRowThatOtherOutputRanIntoIsNamed() {
        assertThat(only(LOG.replace("     2097152  ", "retrying...     2097152  "))
                        .warnings())
                .containsExactly("the row on line 11 is cut short or damaged");
        assertThat(only(LOG.replaceFirst("0\n(?=     2097152)", "0")).warnings())
                .containsExactly("the row on line 10 is cut short or damaged");
        assertThat(only(OSU.replace("\n8", "\nretrying...8")).warnings())
                .containsExactly("the row on line 4 is cut short or damaged");
    }

    @Test
    void endlessDamageGivesFewWarnings() {
        assertThat(only(OSU + "16 2.\n".repeat(100)).warnings())
                .hasSize(21)
                .endsWith("80 more rows were not read, the last on line 104");
    }

    @Test
    void rowsWithoutAHeadingAreRefusedWithTheCause() {
        assertThatThrownBy(() -> read(LOG.substring(LOG.indexOf("     1048576  "))))
                .hasMessageContaining("line 1 has no heading");
        assertThatThrownBy(() -> read(OSU.substring(OSU.indexOf("# Size")))).hasMessageContaining("no '# OSU' title");
    }

    @Test
    void aTitleThatLostItsNameLeavesTheCollectiveUnknown() {
        assertThat(Runs.lacksCollective(only(OSU.replace("Allreduce Latency ", ""))))
                .isTrue();
    }

    @Test
    void theRanksNeedNoLineThatAnnouncesThem() {
        assertThat(only(LOG.replace("# Using devices\n", ""))).isEqualTo(only(LOG));
    }

    @Test
    void withNoListTheRanksAreThoseOfOneProcessIfTheBandwidthsAgree() {
        assertThat(only(LOG.replaceAll("#  Rank.*\n", "")).ranks()).isEqualTo(2);
        assertThat(only(text("current.log").replaceAll("#  Rank.*\n", "")).ranks())
                .isNull();
    }

    @Test
    void theVendorIsNamedOnlyByEvidence() {
        assertThat(Stream.of("Test GPU", "NVIDIA H200", "A100-SXM4-40GB", "AMD Instinct MI300X"))
                .map(gpu -> only(LOG.replace("Test GPU", gpu)))
                .extracting(RunResult::backend, RunResult::memory)
                .containsExactly(
                        tuple(null, null), tuple("nccl", "cuda"), tuple("nccl", "cuda"), tuple("rccl", "rocm"));
    }

    @Test
    void aLoopGivesItsRanksToEveryRun() {
        assertThat(read("for i in 1 2; do mpirun -np 4 osu_allreduce; done\n" + OSU + OSU))
                .extracting(RunResult::ranks)
                .containsExactly(4, 4);
        assertThat(read("mpirun -np 4 osu_allreduce\n" + OSU + OSU))
                .extracting(RunResult::ranks)
                .containsExactly(4, null);
        assertThat(read("mpirun -np 4 osu_allreduce | tee osu_4.log\n" + OSU))
                .extracting(RunResult::ranks)
                .containsExactly(4);
        assertThat(read("mpirun -np 2 osu_allreduce; mpirun -np 4 osu_allreduce\n" + OSU + OSU))
                .extracting(RunResult::ranks)
                .containsOnlyNulls();
    }

    @Test
    void anErrorAfterTheNextCommandIsNotTheTables() {
        String error = "srun: error: alpha: task 1: Exited with exit code 1\n";

        assertThat(only(OSU + error).status()).isEqualTo(Status.ERROR);
        assertThat(only(OSU + "$ srun -n 2 ./solver\n" + error)).isEqualTo(only(OSU));
    }
}
