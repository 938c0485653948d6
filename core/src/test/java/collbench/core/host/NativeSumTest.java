package collbench.core.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import collbench.core.backend.Reducer;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NativeSumTest {
    private static final int BUFFERS = 5;
    private static final int BUFFER_BYTES = 3072;

    @ParameterizedTest
    @EnumSource(names = {"INT8", "UINT32", "INT64", "FLOAT", "DOUBLE", "BFLOAT16"})
    void itWritesWhatJavaWritesAtAnyAlignmentStreamedOrNot(DataType type) {
        assumeTrue(NativeSum.unavailable().isEmpty() || "true".equals(System.getenv("CI")), "no C compiler");
        SplittableRandom random = new SplittableRandom(type.label().hashCode());
        int width = type.bytes();
        int elements = BUFFERS * BUFFER_BYTES / width;
        for (int trial = 0; trial < 120; trial++) {
            List<MemorySegment> copies = Stream.generate(() -> Arena.ofAuto().allocate((long) elements * width, 64))
                    .limit(2)
                    .toList();
            MemorySegment actual = copies.getFirst();
            MemorySegment expected = copies.getLast();
            LongStream.range(0, elements).forEach(i -> type.write(actual, i, Arithmetic.anyBits(type, random)));
            expected.copyFrom(actual);
            // Now and then the targets are not aligned alike. Where the two ranges overlap, it is in place.
            boolean alike = trial % 5 > 0;
            long[] buffers = IntStream.range(0, BUFFERS)
                    .mapToLong(i -> (long) i * BUFFER_BYTES + (alike ? 0 : i * width))
                    .toArray();
            boolean copy = trial % 2 == 0;
            long[] sources = LongStream.of(buffers)
                    .limit(copy ? 1 : 1 + random.nextInt(BUFFERS))
                    .toArray();
            long[] targets = LongStream.of(buffers)
                    .skip(copy ? BUFFERS - 1 : random.nextInt(BUFFERS))
                    .toArray();
            long shift = (long) width * random.nextInt(64 / width);
            long count = random.nextInt((trial % 3 == 0 ? 130 : BUFFER_BYTES - 128) / width);

            NativeSum sum = NativeSum.of(type, ReduceOp.SUM, sources, targets, random.nextBoolean())
                    .orElseThrow();
            sum.claimSources(random.nextBoolean());
            sum.fetchEarly(random.nextBoolean());
            sum.run(count * width, actual.address() + shift, actual.address() + shift);

            new HostReducer(type, ReduceOp.SUM)
                    .fold(targets, expected.address() + shift, sources, expected.address() + shift, count, 1);
            assertThat(LongStream.range(0, elements)
                            .filter(i -> !Arithmetic.same(type, type.read(actual, i), type.read(expected, i))))
                    .as("wrong indices in trial %d", trial)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"F8E4M3", "F8E5M2"})
    void everyPairOfFp8ValuesHasTheSumThatItsFormatGives(DataType type) {
        int pairs = 1 << 16;
        MemorySegment bytes = Arena.ofAuto().allocate(3L * pairs);
        for (int pair = 0; pair < pairs; pair++) {
            type.write(bytes, pair, pair >> 8);
            type.write(bytes, pairs + pair, pair);
        }
        Reducer reducer = new HostMemory().reducer(type, ReduceOp.SUM);

        // Whole vectors, and then pieces too short for one.
        for (int piece : new int[] {pairs, 16}) {
            bytes.asSlice(2L * pairs).fill((byte) 0);
            for (long at = bytes.address(); at < bytes.address() + pairs; at += piece) {
                reducer.combine(at + 2L * pairs, at, at + pairs, piece);
            }
            assertThat(IntStream.range(0, pairs)
                            .filter(pair -> type.read(bytes, 2L * pairs + pair)
                                    != Arithmetic.combine(type, ReduceOp.SUM, pair >> 8, pair & 0xFF)))
                    .isEmpty();
        }
    }
}
