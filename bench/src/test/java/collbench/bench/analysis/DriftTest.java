package collbench.bench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DriftTest {
    private static final int TRIALS = 200;

    @ParameterizedTest
    @ValueSource(ints = {8, 30, 120, 1000})
    void scatterIsNoDrift(int intervals) {
        assertThat(found(intervals, 0.03, 0, _ -> 1)).isZero();
        assertThat(found(intervals, 0.2, 0, _ -> 1)).isLessThanOrEqualTo(TRIALS / 100);
    }

    /** A neighbour comes or goes every 10 intervals on average, and makes the run half as slow again. */
    @ParameterizedTest
    @CsvSource({"120, 0.01", "1000, 0"})
    void aNoisyNeighbourIsNoDrift(int intervals, double mostShare) {
        assertThat(found(intervals, 0.03, 0.1, _ -> 1)).isLessThanOrEqualTo((long) (mostShare * TRIALS));
    }

    @ParameterizedTest
    @CsvSource({"10, 1.6", "30, 1.35", "120, 1.18", "1000, 1.18"})
    void aStepAndACreepAreFound(int intervals, double ratio) {
        assertThat(found(intervals, 0.02, 0, share -> share > 0.5 ? ratio : 1)).isGreaterThan(TRIALS * 95 / 100);
        assertThat(found(intervals, 0.02, 0, share -> 1 + 1.3 * (ratio - 1) * share))
                .isGreaterThan(TRIALS * 95 / 100);
    }

    @Test
    void aDipThatPassesIsNoDriftAndHidesNone() {
        DoubleUnaryOperator dip = share -> share > 0.3 && share < 0.4 ? 2 : 1;

        assertThat(found(1000, 0.02, 0, dip)).isZero();
        assertThat(found(1000, 0.02, 0, share -> share > 0.8 ? 1.2 : dip.applyAsDouble(share)))
                .isEqualTo(TRIALS);
    }

    @Test
    void gettingFasterIsNoDriftAndTooFewIntervalsHaveNoAnswer() {
        assertThat(found(60, 0.02, 0, share -> 2 - share)).isZero();
        assertThat(Drift.of(new double[] {1, 1, 1, 2, 3, 4, 5})).isEmpty();
    }

    private static long found(int intervals, double scatter, double neighbourChance, DoubleUnaryOperator factor) {
        Random random = new Random(1);
        return IntStream.range(0, TRIALS)
                .filter(_ -> {
                    double[] times = new double[intervals];
                    boolean crowded = false;
                    for (int i = 0; i < intervals; i++) {
                        crowded ^= random.nextDouble() < neighbourChance;
                        times[i] = factor.applyAsDouble((double) i / intervals)
                                * Math.exp(scatter * random.nextGaussian())
                                * (crowded ? 1.5 : 1);
                    }
                    return Drift.of(times).orElseThrow().isFound();
                })
                .count();
    }
}
