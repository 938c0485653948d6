package collbench.bench.experiment.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.timing.Samples;
import collbench.bench.experiment.sweep.CliffSearch.Step;
import collbench.bench.experiment.sweep.CliffSearch.Timing;
import java.util.List;
import java.util.Random;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CliffSearchTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(doubles = {1.5, 4, 1 / 1.5})
    void aThresholdIsFoundToAFewPercentOfItsSize(double jump) {
        for (int trial = 0; trial < 100; trial++) {
            long threshold = (long) Math.pow(2, 8 + 15 * random.nextDouble());

            assertThat(sweep(bytes -> bytes < threshold ? 1 : jump, 0.04))
                    .singleElement()
                    .satisfies(step -> {
                        assertThat(step.sure()).isTrue();
                        assertThat(threshold).isGreaterThan(step.from()).isLessThanOrEqualTo(step.to() / 4 * 4);
                        assertThat((double) step.to() / (double) step.from()).isLessThan(1.04);
                    });
        }
    }

    @Test
    void aSlowStretchBetweenTwoSoundSizesHasACliffAtEachEnd() {
        assertThat(sweep(bytes -> bytes > 80_000 && bytes < 95_000 ? 2 : 1, 0.04))
                .extracting(Step::to)
                .containsExactly(80L << 10, 94L << 10);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.05, 0.2, 0.5})
    void noiseMakesNoCliff(double noise) {
        assertThat(IntStream.range(0, 50).mapToObj(_ -> sweep(_ -> 1, noise)).flatMap(List::stream))
                .noneMatch(Step::sure);
    }

    @Test
    void norDoesLeavingTheCachesByDegrees() {
        assertThat(sweep(bytes -> Math.clamp((double) bytes / (1 << 20), 1, 4), 0.04))
                .isEmpty();
    }

    @Test
    void sizesThatRoundToNothingOrToTheSameAreNotTimed() {
        CliffSearch search = new CliffSearch(
                (sizes, _) -> {
                    assertThat(sizes.stream().map(size -> size / 128))
                            .doesNotHaveDuplicates()
                            .doesNotContain(0L);
                    return sizes.stream()
                            .map(size -> size < 384 ? new Timing(1, 1, 1) : new Timing(9, 9, 9))
                            .toList();
                },
                size -> size / 128 * 128);

        assertThat(search.between(0, 1024)).extracting(step -> step.to() / 128).containsExactly(3L);
    }

    /** From 8 B to 16 MiB, on a machine whose speed jumps threefold, and where one batch in ten stalls. */
    private List<Step> sweep(LongToDoubleFunction factor, double noise) {
        CliffSearch search = new CliffSearch(
                (sizes, rounds) -> {
                    double speed = 1 + 2 * random.nextDouble();
                    return sizes.stream()
                            .map(size -> size / 4 * 4)
                            .map(bytes -> timing(
                                    speed * (5000 + (double) bytes / 10) * factor.applyAsDouble(bytes), noise, rounds))
                            .toList();
                },
                size -> size / 4 * 4);
        return LongStream.iterate(8, size -> size < 16 << 20, size -> 2 * size)
                .mapToObj(size -> search.between(size, 2 * size))
                .flatMap(List::stream)
                .toList();
    }

    private Timing timing(double timeNs, double noise, int rounds) {
        Samples batches = new Samples(rounds);
        for (int round = 0; round < rounds; round++) {
            batches.add((long) (timeNs * Math.exp(noise * random.nextGaussian()) * (random.nextInt(10) == 0 ? 5 : 1)));
        }
        return new Timing(batches.medianNs(), (double) batches.lowNs(), (double) batches.highNs());
    }
}
