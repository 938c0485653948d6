package collbench.core.host;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HostReducerTest {
    private final SplittableRandom random = new SplittableRandom(3);

    @ParameterizedTest
    @EnumSource
    void everyReductionOfAnyBitsEqualsThePlainArithmetic(DataType type) {
        int perBlock = ReductionLoop.BLOCK_BYTES / type.bytes();
        for (ReduceOp op : ReduceOp.values()) {
            HostReducer reducer = new HostReducer(type, op);
            for (int count : new int[] {0, 1, 3, 67, perBlock + 5}) {
                MemorySegment left = elements(type, count);
                MemorySegment right = elements(type, count);
                int divisor = op == ReduceOp.AVG ? 1 + random.nextInt(17) : 1;
                long[] expected = LongStream.range(0, count + 1)
                        .map(i -> i == count
                                ? type.read(right, i)
                                : Arithmetic.combine(type, op, type.read(left, i), type.read(right, i)))
                        .toArray();
                Arrays.setAll(
                        expected,
                        i -> i < count && divisor > 1 ? Arithmetic.divide(type, expected[i], divisor) : expected[i]);

                reducer.combine(right.address(), left.address(), right.address(), count);
                if (divisor > 1) {
                    reducer.divide(right.address(), count, divisor);
                }

                assertThat(IntStream.rangeClosed(0, count)
                                .filter(i -> !Arithmetic.same(type, type.read(right, i), expected[i])))
                        .as("wrong indices of %d for %s; the last must be left alone", count, op)
                        .isEmpty();
            }
        }
    }

    /** One more than {@code count}, and aligned to the element only. */
    private MemorySegment elements(DataType type, int count) {
        MemorySegment elements =
                Arena.global().allocate((count + 2L) * type.bytes(), 64).asSlice(type.bytes());
        for (int i = 0; i <= count; i++) {
            type.write(elements, i, Arithmetic.anyBits(type, random));
        }
        return elements;
    }
}
