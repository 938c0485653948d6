package collbench.core.data;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Data that is right but dull, such as one value throughout, would let a misplaced element pass. */
class TestValuesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # type, op, ranks, the values in rank 0's input, and those in the result
            F8E5M2, SUM,  2,   1.0 2.0, 2.0 3.0 4.0
            F8E4M3, SUM,  5,   0.0 1.0 2.0, 4.0 5.0 6.0 7.0 8.0
            INT32,  PROD, 1,   2 3, 2 3
            INT32,  PROD, 5,   1 2 3, 8 12
            INT8,   MAX,  2,   -4 -3 -2 -1 1 2 3 4, -3 -2 -1 1 2 3 4
            INT8,   MIN,  2,   -4 -3 -2 -1 1 2 3 4, -4 -3 -2 -1 1 2 3
            UINT8,  MAX,  2,   124 125 126 127 128 129 130 131, 125 126 127 128 129 130 131
            INT32,  AVG,  16,  1 2 3, 1 2
            FLOAT,  AVG,  4,   0.0 1.0 2.0 4.0 8.0, 0.5 1.0 2.0 4.0
            F8E4M3, AVG,  64,  0.0 1.0 2.0 4.0 8.0, 0.03125 0.0625 0.125 0.25
            F8E4M3, AVG,  128, 0.0 1.0, 0.0078125
            """)
    void theValuesOfAReduction(DataType type, ReduceOp op, int ranks, String inputs, String results) {
        TestData data = TestData.reduced(type, type.codec(), op, ranks);

        assertThat(values(data.of(0))).isEqualTo(inputs);
        assertThat(values(data.of(TestData.REDUCED))).isEqualTo(results);
    }

    @Test
    void theContributorsMoveOnWithEachElement() {
        TestData data = new ReductionData(DataType.INT32, DataType.INT32.codec(), ReduceOp.PROD, 7, 11);

        assertThat(IntStream.range(0, 3)
                        .mapToObj(index -> IntStream.range(0, 7)
                                .mapToObj(rank -> data.of(rank).bitsAt(index) == 1 ? "." : "x")
                                .collect(joining())))
                .containsExactly("xxx....", "...xxx.", "xx....x");
    }

    @ParameterizedTest
    @CsvSource({"1,16381", "16381,16381", "16382,16411"})
    void thePeriodIsAPrimeThatGivesEveryRankItsTurn(int ranks, int period) {
        assertThat(TestData.moved(DataType.INT8, ranks).of(0).period()).isEqualTo(period);
    }

    @Test
    void movedBytesTakeEveryValueButThePoison() {
        Pattern bytes = TestData.moved(DataType.UINT8, 4).of(0);

        assertThat(elements(bytes).distinct()).hasSize(255).doesNotContain(0xA5L);
    }

    @Test
    void eachRankStartsElsewhereInTheMovedData() {
        TestData data = TestData.moved(DataType.INT8, 4);

        assertThat(IntStream.range(0, 4).map(rank -> data.of(rank).phase())).containsExactly(0, 7919, 15_838, 7376);
    }

    @Test
    void aPatternRepeatsFromAnyOffset() {
        Pattern shifted = Pattern.of(DataType.INT32, 3, i -> 10 + i).from(1).from(3_000_000_001L);

        assertThat(LongStream.range(0, 4).map(shifted::bitsAt)).containsExactly(12L, 10L, 11L, 12L);
    }

    private static LongStream elements(Pattern pattern) {
        return LongStream.range(0, pattern.period()).map(pattern::bitsAt);
    }

    private static String values(Pattern pattern) {
        Codec codec = pattern.type().codec();
        return elements(pattern)
                .distinct()
                .boxed()
                .sorted(Comparator.comparingDouble(codec::decode))
                .map(codec::format)
                .collect(joining(" "));
    }
}
