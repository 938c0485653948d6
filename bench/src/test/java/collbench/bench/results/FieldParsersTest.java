package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.FieldParsers.Reading;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldParsersTest {
    private static final List<Reading> ROWS = List.of(
            new Reading(8, false, 12.5, 1, 2),
            new Reading(8, true, 10, 1.5, 3),
            new Reading(16, false, 12.5, 1, 2),
            new Reading(16, true, 10, 1.5, 3));

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final NcclTable table = new NcclTable(new PrintStream(out, false, UTF_8), NcclTable.Columns.PLAIN);
    private final RunResult.Builder run = Samples.run("all_reduce");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rack 7",
                "# Avg bus bandwidth : 999",
                "out-of-place",
                "Out of bounds values : 1 FAILED",
                "Test failure, Test NCCL failure",
                "Rank 9 on x device 9 NVIDIA",
                "a\n1 1 float sum -1 1 1 1 0 1 1 1 0\r2 1 float sum -1 1 1 1 0 1 1 1 0\u20283 b\f4 c"
            })
    void noTextInACommentOrANameMisleadsAParser(String text) {
        run.devices.add(new RankInfo(2, 0, 1, "bandwidth-FAILED", 0, "", "CPU"));
        run.transport = text;
        table.comment(text);
        printRows();
        table.comment(text);
        table.footer(run.points, OptionalDouble.empty());
        table.tails(run.points);
        table.comment(text);
        String output = out.toString(UTF_8);

        assertThat(FieldParsers.superBench(output)).isEqualTo(ROWS);
        assertThat(FieldParsers.azureAverage(output)).hasValue(2.5);
        assertThat(FieldParsers.cloudAiSucceeded(output)).isTrue();
        assertThat(FieldParsers.cloudAi(output)).isEqualTo(ROWS);
        assertThat(FieldParsers.cloudAiDevices(output)).containsExactly("node1:0", "node1:1");
        assertThat(FieldParsers.aws(output)).isEqualTo(ROWS);
        assertThat(FieldParsers.awsAverage(output)).isEqualTo(2.5);
    }

    @Test
    void wrongDataFailsTheNode() {
        run.points.set(3, Samples.point("all_reduce", 16, true, 10, 3, 1L));
        printRows();
        table.footer(run.points, OptionalDouble.empty());
        table.failure("wrong data");

        assertThat(FieldParsers.azureAverage(out.toString(UTF_8))).isEmpty();
        assertThat(FieldParsers.cloudAiSucceeded(out.toString(UTF_8))).isFalse();
    }

    @Test
    void anUnfinishedTableIsNoSuccess() {
        printRows();

        assertThat(FieldParsers.cloudAiSucceeded(out.toString(UTF_8))).isFalse();
    }

    private void printRows() {
        table.header(run.build(), "all_reduce", "library");
        table.row(run.points.get(0), run.points.get(1));
        table.row(run.points.get(2), run.points.get(3));
    }
}
