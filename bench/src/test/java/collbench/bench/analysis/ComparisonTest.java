package collbench.bench.analysis;

import static collbench.bench.analysis.ComparisonTrials.BOTH;
import static collbench.bench.analysis.ComparisonTrials.EACH_POINT;
import static collbench.bench.analysis.ComparisonTrials.JUMPS;
import static collbench.bench.analysis.ComparisonTrials.SAME;
import static collbench.bench.analysis.ComparisonTrials.THREE_SIZES;
import static collbench.bench.analysis.ComparisonTrials.count;
import static collbench.bench.analysis.ComparisonTrials.findsThreeSizes;
import static collbench.bench.analysis.ComparisonTrials.fleet;
import static collbench.bench.analysis.ComparisonTrials.groups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    @Test
    void likeGroupsRarelyHaveAWinnerWhateverTheNoise() {
        for (ComparisonTrials.Noise noise : List.of(EACH_POINT, BOTH, JUMPS)) {
            assertThat(count(
                            100,
                            random -> !groups(5, noise, SAME, random).gaps().isEmpty()))
                    .isLessThanOrEqualTo(5);
        }
    }

    @Test
    void tenPercentOnThreeSizesIsFound() {
        for (ComparisonTrials.Noise noise : List.of(EACH_POINT, BOTH)) {
            assertThat(count(100, random -> findsThreeSizes(groups(5, noise, THREE_SIZES, random))))
                    .isGreaterThanOrEqualTo(95);
        }
    }

    @Test
    void aGapOfTheSizeThatWouldHaveShownDoesShow() {
        long shown = count(50, random -> {
            double visible =
                    groups(5, BOTH, SAME, random).sensitivity().orElseThrow().visible();
            return !groups(5, BOTH, _ -> visible, random).gaps().isEmpty();
        });

        assertThat(shown).isGreaterThanOrEqualTo(40);
    }

    @Test
    void manyLaunchesASideFindASmallGapAndNoOther() {
        List<Gap> gaps = groups(40, EACH_POINT, point -> point == 11 ? 1.05 : 1, new Random(1))
                .gaps();

        assertThat(gaps).extracting(Gap::fromBytes, Gap::toBytes).containsExactly(tuple(128L << 10, 128L << 10));
    }

    @Test
    void singleLaunchesThatScatterMoreThanWasAssumedRarelyHaveAWinner() {
        ComparisonTrials.Noise wide = random -> _ -> Math.exp(0.15 * random.nextGaussian());

        assertThat(count(100, random -> !groups(1, wide, SAME, random).gaps().isEmpty()))
                .isLessThanOrEqualTo(5);
        assertThat(count(100, random -> !groups(1, wide, _ -> 3, random).gaps().isEmpty()))
                .isEqualTo(100);
    }

    @Test
    void aSoundFleetRarelyHasASlowNode() {
        for (int nodes : new int[] {3, 4, 8}) {
            assertThat(count(
                            100,
                            random -> !fleet(nodes, BOTH, SAME, random).gaps().isEmpty()))
                    .isLessThanOrEqualTo(3);
        }
    }
}
