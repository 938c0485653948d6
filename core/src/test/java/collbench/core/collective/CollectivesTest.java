package collbench.core.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import collbench.core.BenchException;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollectivesTest {
    @Test
    void aGigabyteInFourMillisecondsOnEightRanks() {
        Workload work = work("all_reduce", 1_000_000_000, 8);
        assertThat(work.algbwGbS(4000)).isEqualTo(250);
        assertThat(work.busbwGbS(4000)).isEqualTo(437.5);
    }

    /** 1000 bytes of float on 4 ranks: blocks of 62 elements are cut to 60, and alltoallv's shares are 0, 40, 80, 120. */
    @ParameterizedTest
    @CsvSource({
        "all_reduce,1000,250,1000,1500",
        "broadcast,1000,250,1000,1000",
        "reduce,1000,250,1000,1000",
        "sendrecv,1000,250,1000,1000",
        "all_gather,960,60,960,720",
        "gather,960,60,960,720",
        "reduce_scatter,960,60,960,720",
        "scatter,960,60,960,720",
        "alltoall,960,60,960,720",
        "alltoallv,960,60,960,720",
        "hypercube,960,60,720,720"
    })
    void sizesAndBandwidthsAreThoseOfNcclTests(String name, long size, long count, double algbw, double busbw) {
        Workload work = work(name, 1000, 4);
        assertThat(work.bytes()).isEqualTo(size);
        assertThat(work.count()).isEqualTo(count);
        assertThat(work.algbwGbS(1e-3)).isCloseTo(algbw, within(1e-9));
        assertThat(work.busbwGbS(1e-3)).isCloseTo(busbw, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"all_reduce", "allreduce", "all-reduce", "AllReduce", "all_reduce_perf", "all_reduce_perf_mpi"})
    void everyUsualSpellingIsKnown(String name) {
        assertThat(Collectives.named(name)).isEqualTo(new AllReduce());
    }

    @ParameterizedTest
    @CsvSource({
        "all_reduce,0,1,1.6",
        "all_gather,0,0.5,0.8",
        "gather,0,0.5,0.8",
        "reduce_scatter,0,0.5,0.8",
        "scatter,0,0.5,0.8",
        "alltoall,0,0.5,0.8",
        "alltoallv,0,0.5,0.8",
        "broadcast,1,1,1",
        "reduce,1,1,1",
        "sendrecv,1,1,1",
        "hypercube,1,1,1"
    })
    void busFactorsOnOneTwoAndFiveRanks(String name, double one, double two, double five) {
        assertThat(IntStream.of(1, 2, 5).mapToDouble(Collectives.named(name)::busFactor))
                .containsExactly(one, two, five);
    }

    @Test
    void aHypercubeNeedsAPowerOfTwo() {
        assertThat(new Hypercube().refusal(8)).isEmpty();
        assertThat(new Hypercube().refusal(6)).contains("6 ranks is not a power of 2");
    }

    @Test
    void anUnknownNameIsRefused() {
        assertThatThrownBy(() -> Collectives.named("scan"))
                .isInstanceOf(BenchException.class)
                .hasMessageContaining("scan");
    }

    private static Workload work(String name, long bytes, int ranks) {
        Collective collective = Collectives.named(name);
        return new Workload(
                collective,
                DataType.FLOAT,
                ReduceOp.SUM,
                0,
                collective.count(bytes / 4, DataType.FLOAT, ranks),
                ranks,
                false);
    }
}
