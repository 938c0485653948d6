package collbench.bench.experiment.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import collbench.bench.results.trace.JobWorkload;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import collbench.core.result.Groups;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayPlanTest {
    @Test
    void aRankIsInTheGroupOfThoseAStrideAway() {
        assertThat(IntStream.range(0, 12).map(new Groups(3, 2)::of))
                .containsExactly(0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3);
    }

    @Test
    void sizesStayAsTheyWereUnlessTheyMakeNoWholeBlocks() {
        ReplayPlan plan =
                plan(null, 6, row("all_gather", 24, 0, 1), row("all_gather", 20, 0, 1), row("alltoall", 24, 2, 3));

        assertThat(plan.steps())
                .extracting(step -> step.work().bytes(), ReplayPlan.Step::calls, ReplayPlan.Step::groups)
                .containsExactly(tuple(24L, 10L, null), tuple(24L, 5L, new Groups(2, 3)));
        assertThat(plan.changes()).containsExactly("sizes of all_gather are rounded to whole blocks for 6 ranks");
    }

    @Test
    void aTraceIsScaledWhereThatHasOneMeaning() {
        ReplayPlan dataParallel = plan(8, 2, row("all_reduce", 64, 8, 1));
        ReplayPlan islands = plan(8, 6, row("all_gather", 64, 2, 1));

        assertThat(dataParallel.steps().getFirst().ranks()).isEqualTo(2);
        assertThat(dataParallel.changes()).singleElement().asString().contains("with the same message sizes");
        assertThat(islands.steps().getFirst().groups()).isEqualTo(new Groups(2, 1));
    }

    @Test
    void otherwiseTheRankCountsThatWouldDoAreNamed() {
        assertThatThrownBy(() -> plan(4, 8, row("all_gather", 64, 4, 1))).hasMessageContaining("start 4 ranks");
        assertThatThrownBy(() -> plan(4, 8, row("all_reduce", 64, 2, 1), row("all_reduce", 64, 2, 2)))
                .hasMessageContaining("start 4 ranks");
        assertThatThrownBy(() -> plan(null, 8, row("all_reduce", 64, 4, 1), row("all_reduce", 64, 3, 2)))
                .hasMessageContaining("start 12 or 24 ranks");
    }

    @Test
    void aCallThatTheLibraryLacksIsRefusedAndNotDropped() {
        assertThatThrownBy(() ->
                        ReplayPlan.of(workload(null, row("reduce", 64, 0, 1)), 2, _ -> Optional.of("no such call")))
                .hasMessage("cannot run reduce of float at 64 B: no such call");
    }

    @ParameterizedTest
    @CsvSource({"2, 6, UINT8", "8, 12, FLOAT", "14, 18, UINT8", "24, 24, FLOAT"})
    void aRowThatIsRoundedUpGetsAnotherTypeToo(long bytes, long rounded, DataType type) {
        Row row = new Row(Collectives.named("reduce_scatter"), DataType.BFLOAT16, bytes, 1, 0, 1);

        ReplayPlan plan = ReplayPlan.of(
                workload(null, row),
                3,
                work -> work.type() == DataType.BFLOAT16 ? Optional.of("no such type") : Optional.empty());

        assertThat(plan.steps())
                .extracting(step -> step.work().bytes(), ReplayPlan.Step::type)
                .containsExactly(tuple(rounded, type));
    }

    @Test
    void aJobOfUnknownSizeNeedsTheRanksThatItsCallsShow() {
        JobWorkload cut = new JobWorkload(
                "trace",
                null,
                4,
                List.of(row("all_reduce", 64, 0, 1), row("all_reduce", 64, 2, 1)),
                List.of(),
                List.of(),
                List.of());

        assertThatThrownBy(() -> ReplayPlan.of(cut, 2, _ -> Optional.empty())).hasMessageContaining("4 ranks or more");
        assertThat(ReplayPlan.of(cut, 8, _ -> Optional.empty()).steps())
                .extracting(ReplayPlan.Step::ranks)
                .containsExactly(8, 2);
    }

    private static Row row(String collective, long bytes, int size, int stride) {
        return new Row(Collectives.named(collective), DataType.FLOAT, bytes, 5, size, stride);
    }

    private static JobWorkload workload(Integer traced, Row... rows) {
        return new JobWorkload("trace", traced, 0, List.of(rows), List.of(), List.of(), List.of());
    }

    private static ReplayPlan plan(Integer traced, int ranks, Row... rows) {
        return ReplayPlan.of(workload(traced, rows), ranks, _ -> Optional.empty());
    }
}
