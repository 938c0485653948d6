package collbench.mpi;

import static collbench.mpi.TunedCollective.BCAST;
import static collbench.mpi.TunedCollective.REDUCE_SCATTER_BLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.core.BenchException;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.RulesFile;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TunedRulesFileTest {
    private static final List<Rule> RULES = List.of(
            rule(BCAST, 8, 1023, 1, 0),
            rule(BCAST, 1024, 4096, 3, 16384),
            rule(BCAST, 65536, Long.MAX_VALUE, 6, 0),
            rule(REDUCE_SCATTER_BLOCK, 0, 64, 4, 0));
    private static final String TEXT = TunedRulesFile.write(List.of("measured on 8 ranks"), RULES, 8);

    @Test
    void whatIsWrittenIsReadBackForThoseRanksAlone() {
        assertThat(TEXT).startsWith("# measured on 8 ranks\n");
        assertThat(read(TEXT, 8)).isEqualTo(new RulesFile(RULES, List.of()));
        for (int ranks : new int[] {2, 7, 9, 1000}) {
            assertThat(read(TEXT, ranks))
                    .isEqualTo(new RulesFile(
                            List.of(), List.of("broadcast on 8 ranks", "reduce_scatter_block on 8 ranks")));
        }
    }

    @Test
    void aFileWithoutRulesIsValid() {
        assertThat(read(TunedRulesFile.write(List.of(), List.of(), 8), 8))
                .isEqualTo(new RulesFile(List.of(), List.of()));
    }

    @Test
    void anEditorsTracesChangeNothing() {
        String saved = "\uFEFF" + TEXT.strip().replace("\n", " \r\n").replace(" ", "\t");

        assertThat(read(saved, 8).rules()).isEqualTo(RULES);
    }

    @Test
    void theFirstBlockAlsoHoldsForFewerRanks() {
        assertThat(read("1 7 1 64 1 0 6 4 0", 2).rules()).containsExactly(rule(BCAST, 0, Long.MAX_VALUE, 6, 0));
        assertThat(read("1 7 1 64 1 0 6 4 0", 2).warnings())
                .singleElement()
                .asString()
                .contains("on 64 ranks also hold for these 2");
    }

    @Test
    void aRuleForGatherGetsAWarning() {
        assertThat(read("1 9 1 8 1 0 2 0 0", 8).warnings())
                .singleElement()
                .asString()
                .contains("gather can hang");
    }

    @Test
    void version2HasAFifthColumnWhereTheLibraryKnowsIt() {
        String text = "rule-file-version-2\n1 3 1 8 2\n0 4 0 0 16\n64 4 0 0\n";

        assertThat(TunedRulesFile.read(text, 8, true, _ -> 5).rules())
                .extracting(rule -> rule.candidate().label())
                .containsExactly("linear_sync/requests16", "linear_sync");
        assertThatThrownBy(() -> read(text, 8)).hasMessageContaining("needs Open MPI 4.1.8 or 5.0.7");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "# only a comment           | line 1: the file ends where the number of collectives is due",
                "1;7;1;8;2;0 6 4 0          | line 6: the file ends where a message size in bytes is due",
                "1;7;1;8;1;0 6 4 0;64 1 0 0 | line 7: the counts above end the file before this line",
                "1;7;1;8;1;64 6 4 0         | line 6: the first rule must be for 0 bytes",
                "1;7;1;8;2;0 0 0 0;1K 6 4 0 | line 7: a message size in bytes must be a plain whole number, not '1K'",
                "1;7;1;8;2;0 0 0 0;0 6 4 0  | line 7: message sizes must rise",
                "1;7;2;8;1;0 0 0 0;4        | line 7: communicator sizes must rise",
                "1;7;1;8;1;0 10 4 0         | line 6: an algorithm's number must be from 0 to 9, not 10",
                "2;7;1;8;1;0 0 0 0;7        | line 7: collective 7 comes twice",
                "{\"module\": \"tuned\"}    | Rules in JSON need Open MPI 6.0",
                "allreduce,0,64,ring,ll     | this looks like a file for NCCL",
                "1~7~1                      | its lines end with CR alone"
            })
    void whatOpenMpiWouldMisreadIsRefusedWithItsLine(String lines, String cause) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n').replace('~', '\r'), 8))
                .isInstanceOf(BenchException.class)
                .hasMessageContaining(cause);
    }

    private static RulesFile read(String text, int ranks) {
        return TunedRulesFile.read(text, ranks, false, _ -> 9);
    }

    private static Rule rule(TunedCollective collective, long from, long to, int algorithm, int segmentBytes) {
        return new Rule(collective.target(), from, to, new TunedAlgorithm(collective, algorithm, 4, segmentBytes, 0));
    }
}
