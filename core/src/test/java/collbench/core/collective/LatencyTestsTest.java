package collbench.core.collective;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.schedule.Place;
import collbench.core.schedule.Step;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LatencyTestsTest {
    @Test
    void neitherIsPartOfAll() {
        assertThat(Collectives.ALL).doesNotContain(Collectives.named("barrier"), Collectives.named("ping-pong"));
    }

    /** Follows who has heard of whom, round by round. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8, 13})
    void noRankLeavesABarrierBeforeItHasHeardOfAll(int ranks) {
        Workload work = new Workload(new Barrier(), DataType.FLOAT, ReduceOp.SUM, 0, 0, ranks, false);
        long[] heard = IntStream.range(0, ranks).mapToLong(rank -> 1L << rank).toArray();
        for (int round = 0;
                round < work.collective().pointToPoint(work, 0).rounds().size();
                round++) {
            long[] before = heard.clone();
            for (int rank = 0; rank < ranks; rank++) {
                for (Step step :
                        work.collective().pointToPoint(work, rank).rounds().get(round)) {
                    heard[rank] |= step instanceof Step.Receive receive ? before[receive.peer()] : 0;
                }
            }
        }
        assertThat(heard).containsOnly((1L << ranks) - 1);
    }

    @Test
    void aPingPongGoesToTheLastRankAndOnlyThenBack() {
        Workload work = new Workload(new PingPong(), DataType.FLOAT, ReduceOp.SUM, 0, 4, 3, false);
        assertThat(work.collective().pointToPoint(work, 2).rounds())
                .containsExactly(
                        List.of(new Step.Receive(Place.output(0), 4, 0)), List.of(new Step.Send(Place.input(0), 4, 0)));
        assertThat(work.collective().pointToPoint(work, 1).rounds()).allMatch(List::isEmpty);
    }
}
