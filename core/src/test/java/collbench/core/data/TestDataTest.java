package collbench.core.data;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.host.Arithmetic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TestDataTest {
    @ParameterizedTest
    @EnumSource(DataType.class)
    void everyReductionIsExactInAnyOrder(DataType type) {
        Random random = new Random(2);
        for (ReduceOp op : ReduceOp.values()) {
            for (int ranks : new int[] {1, 2, 7}) {
                TestData data = new ReductionData(type, type.codec(), op, ranks, 101);
                List<Integer> order =
                        new ArrayList<>(IntStream.range(0, ranks).boxed().toList());
                for (int index = 0; index < 100; index++) {
                    Collections.shuffle(order, random);
                    assertThat(reduce(data, type, op, ranks, order, index))
                            .as("%s of %d at %d", op, ranks, index)
                            .isEqualTo(data.of(TestData.REDUCED).bitsAt(index));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"BFLOAT16,300", "HALF,3000", "F8E5M2,100", "INT8,100"})
    void onManyRanksASumRaisesNoFalseAlarmAndShowsALostOrDoubledContribution(DataType type, int ranks) {
        // A short period, since this test holds the input of every rank.
        TestData data = new ReductionData(type, type.codec(), ReduceOp.SUM, ranks, 211);
        List<Integer> all = IntStream.range(0, ranks).boxed().toList();
        int victim = ranks - 3;
        assertThat(wrong(data, type, ReduceOp.SUM, ranks, all)).isZero();
        assertThat(wrong(
                        data,
                        type,
                        ReduceOp.SUM,
                        ranks,
                        all.stream().filter(rank -> rank != victim).toList()))
                .isPositive();
        assertThat(wrong(
                        data,
                        type,
                        ReduceOp.SUM,
                        ranks,
                        Stream.concat(all.stream(), Stream.of(victim)).toList()))
                .isPositive();
    }

    @ParameterizedTest
    @EnumSource(ReduceOp.class)
    void everyOperationShowsALostContribution(ReduceOp op) {
        for (DataType type : DataType.values()) {
            TestData data = new ReductionData(type, type.codec(), op, 5, 211);
            assertThat(wrong(data, type, op, 5, List.of(0, 1, 2, 4)))
                    .as(type.label())
                    .isPositive();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"HALF", "FLOAT", "BFLOAT16", "F8E4M3", "F8E5M2"})
    void anAverageIsTheSameWhenEachInputIsScaledFirstAsInNccl(DataType type) {
        Codec codec = type.codec();
        for (int ranks : new int[] {3, 7, 24, 100}) {
            TestData data = new ReductionData(type, codec, ReduceOp.AVG, ranks, 31);
            long scale = codec.encode(1.0 / ranks);
            for (int index = 0; index < 31; index++) {
                long sum = 0;
                for (int rank = 0; rank < ranks; rank++) {
                    sum = Arithmetic.combine(
                            type,
                            ReduceOp.SUM,
                            sum,
                            Arithmetic.combine(
                                    type, ReduceOp.PROD, scale, data.of(rank).bitsAt(index)));
                }
                assertThat(sum)
                        .as("%d ranks", ranks)
                        .isEqualTo(data.of(TestData.REDUCED).bitsAt(index));
            }
        }
    }

    private static long wrong(TestData data, DataType type, ReduceOp op, int ranks, List<Integer> contributors) {
        Pattern right = data.of(TestData.REDUCED);
        return IntStream.range(0, right.period())
                .filter(index -> reduce(data, type, op, ranks, contributors, index) != right.bitsAt(index))
                .count();
    }

    private static long reduce(
            TestData data, DataType type, ReduceOp op, int ranks, List<Integer> contributors, int index) {
        long result = contributors.stream()
                .mapToLong(rank -> data.of(rank).bitsAt(index))
                .reduce((a, b) -> Arithmetic.combine(type, op, a, b))
                .orElseThrow();
        return op == ReduceOp.AVG ? Arithmetic.divide(type, result, ranks) : result;
    }
}
