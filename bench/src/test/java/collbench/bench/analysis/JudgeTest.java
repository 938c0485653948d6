package collbench.bench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JudgeTest {
    private final Random random = new Random(5);
    private final Judge judge = new Judge();

    @Test
    void adjacentSizesMakeOneFinding() {
        learn(20, 1);

        Judgement judgement =
                judge.judge(MadeUp.asNight(MadeUp.night(0, point -> point >= 20 && point <= 23 ? 1.18 : 1)));

        assertThat(judgement.verdict()).isEqualTo(CheckStatus.REGRESSION);
        assertThat(judgement.findings())
                .extracting(SpeedChange::headline)
                .containsExactly("all_reduce 64 MiB to 512 MiB, 18% slower");
    }

    @Test
    void aRegressionDoesNotBecomeTheNormByLasting() {
        learn(6, 1);

        for (int night = 0; night < 100; night++) {
            assertThat(judge.add(night(_ -> 1.2)).verdict()).isEqualTo(CheckStatus.REGRESSION);
        }
        assertThat(judge.add(night(_ -> 1)).verdict()).isEqualTo(CheckStatus.PASS);
    }

    @Test
    void norByCreepingFromTheVeryFirstNight() {
        int night = 0;
        CheckStatus verdict = CheckStatus.PASS;
        while (!verdict.isBad() && night < 100) {
            double factor = Math.pow(1.005, night++);
            verdict = judge.add(night(_ -> factor)).verdict();
        }

        assertThat(night).isBetween(8, 20);
    }

    @Test
    void anAcceptedLevelIsJudgedWithTheOldSpread() {
        learn(20, 1);
        RunSummary slower = night(_ -> 1.4);
        judge.add(slower);
        judge.accept(slower);

        assertThat(judge.judge(night(_ -> 1.4)).verdict()).isEqualTo(CheckStatus.PASS);
        assertThat(judge.judge(night(_ -> 1.4 * 1.1)).verdict()).isEqualTo(CheckStatus.REGRESSION);
        assertThat(judge.judge(night(_ -> 1)).verdict()).isEqualTo(CheckStatus.IMPROVEMENT);
    }

    @Test
    void losingALastingImprovementIsARegression() {
        learn(20, 1);
        assertThat(judge.judge(night(_ -> 0.7)).verdict()).isEqualTo(CheckStatus.IMPROVEMENT);
        learn(12, 0.7);

        assertThat(judge.judge(night(_ -> 0.7)).verdict()).isEqualTo(CheckStatus.PASS);
        assertThat(judge.judge(night(_ -> 1)).verdict()).isEqualTo(CheckStatus.REGRESSION);
    }

    @Test
    void aHistoryWithoutNoiseDoesNotPageForATrifle() {
        IntStream.range(0, 5).forEach(_ -> judge.add(MadeUp.asNight(MadeUp.night(0, _ -> 1))));

        assertThat(judge.judge(MadeUp.asNight(MadeUp.night(0, _ -> 1.02))).verdict())
                .isEqualTo(CheckStatus.PASS);
        assertThat(judge.judge(MadeUp.asNight(MadeUp.night(0, _ -> 1.1))).verdict())
                .isEqualTo(CheckStatus.REGRESSION);
    }

    @Test
    void missingPointsFailUntilTheyAreAccepted() {
        learn(5, 1);
        RunResult.Builder shorter = MadeUp.night(0, _ -> 1);
        shorter.points.removeIf(point -> point.bytes() > 256 << 20);
        RunSummary night = MadeUp.asNight(shorter);

        for (int repeat = 0; repeat < 50; repeat++) {
            assertThat(judge.add(night).summary()).startsWith("missing: all_reduce 512 MiB to 1 GiB");
        }
        judge.accept(night);
        assertThat(judge.judge(night).verdict()).isEqualTo(CheckStatus.PASS);
    }

    @Test
    void newPointsAreNotedAndTheOthersJudged() {
        learn(5, 1);
        RunResult.Builder longer = MadeUp.night(0, _ -> 1);
        longer.points.add(MadeUp.point("all_reduce", 2L << 30, 1));

        Judgement judgement = judge.add(MadeUp.asNight(longer));

        assertThat(judgement.verdict()).isEqualTo(CheckStatus.PASS);
        assertThat(judgement.remarks()).containsExactly(new Remark.Unjudged(1));
        assertThat(judge.judge(night(_ -> 1)).verdict()).isEqualTo(CheckStatus.PASS);
    }

    @Test
    void tailsAndStallsAreJudgedThoughTheMedianStandsStill() {
        IntStream.range(0, 20).forEach(_ -> judge.add(withTails(1.5, 1.02, 3)));

        assertThat(judge.judge(withTails(1.5, 1.02, 3)).verdict()).isEqualTo(CheckStatus.PASS);
        assertThat(judge.judge(withTails(4.5, 1.02, 4.5)).summary()).startsWith("all_reduce 1 MiB, p99 3.");
        assertThat(judge.judge(withTails(1.5, 2.5, 3)).summary())
                .contains("1 MiB, stalls now and then: the mean batch");
        assertThat(judge.judge(withTails(1.5, 1.02, 300)).summary()).contains("1 MiB, stalls", "the slowest operation");
    }

    @Test
    void whereStallsComeAndGoFromTheStartOneMustRepeat() {
        IntStream.range(0, 20).forEach(night -> judge.add(withStall(night % 3 == 0 ? night : -1, 30)));

        assertThat(judge.judge(withStall(40, 3000)).verdict()).isEqualTo(CheckStatus.REGRESSION);
        Judgement first = judge.add(withStall(40, 50));
        assertThat(first.verdict()).isEqualTo(CheckStatus.PASS);
        assertThat(first.summary()).startsWith("nothing certain, but watch all_gather 2 MiB, stalls");
        assertThat(judge.add(withStall(40, 50)).verdict()).isEqualTo(CheckStatus.REGRESSION);
    }

    @Test
    void stallsThatBeginLaterNeverBecomeTheNormUnasked() {
        IntStream.range(0, 12).forEach(_ -> judge.add(withStall(-1, 1)));

        for (int night = 0; night < 60; night++) {
            assertThat(judge.add(withStall(night * 7 % 50, 30)).verdict()).isEqualTo(CheckStatus.REGRESSION);
        }
        judge.accept(withStall(-1, 1));
        assertThat(judge.judge(withStall(40, 30)).verdict()).isEqualTo(CheckStatus.PASS);
    }

    @Test
    void aHiccupAtOneSizeCountsOnTheSecondNight() {
        learn(20, 1);
        IntToDoubleFunction hiccup = point -> point == 20 ? 1.1 : 1;

        Judgement first = judge.add(night(hiccup));

        assertThat(first.verdict()).isEqualTo(CheckStatus.PASS);
        assertThat(first.doubts()).extracting(SpeedChange::worstBytes).containsExactly(64L << 20);
        assertThat(judge.add(night(hiccup)).verdict()).isEqualTo(CheckStatus.REGRESSION);
    }

    @Test
    void launchesThatAreEitherFastOrSlowDoNotSeemToBendTheCurve() {
        for (int night = 0; night < 60; night++) {
            double mode = night % 3 == 1 ? 0.4 : 1;

            Judgement judgement = judge.add(night(_ -> mode * Math.exp(0.05 * random.nextGaussian())));

            assertThat(judgement.verdict().isBad()).as(judgement.summary()).isFalse();
            assertThat(judgement.doubts()).isEmpty();
        }
    }

    @Test
    void failedNightsAreNoHistory() {
        RunResult.Builder failed = MadeUp.night(0, _ -> 1);
        failed.status = Status.TIMEOUT;
        IntStream.range(0, 10).forEach(_ -> judge.add(MadeUp.asNight(failed)));

        assertThat(judge.judge(night(_ -> 1)).verdict()).isEqualTo(CheckStatus.TOO_LITTLE_HISTORY);
    }

    @Test
    void ofSeveralSetUpsTheWorstGivesTheExitCode() {
        learn(20, 1);

        assertThat(CheckStatus.worstOf(List.of(judge.judge(night(_ -> 1)), judge.judge(night(_ -> 2)))))
                .isEqualTo(CheckStatus.REGRESSION);
    }

    private RunSummary withTails(double p99, double meanBatch, double max) {
        RunResult.Builder run = MadeUp.night(0, _ -> 1 + 0.01 * random.nextGaussian());
        run.points.replaceAll(
                point -> point.bytes() == 1 << 20 && point.collective().equals("all_reduce")
                        ? MadeUp.detailed(point, p99, meanBatch, max)
                        : MadeUp.detailed(point, 1.5, 1.02, 3));
        return MadeUp.asNight(run);
    }

    /** One point's slowest operation is {@code factor} times the usual. */
    private RunSummary withStall(int point, double factor) {
        RunResult.Builder run = MadeUp.night(0, _ -> 1 + 0.01 * random.nextGaussian());
        for (int i = 0; i < run.points.size(); i++) {
            run.points.set(i, MadeUp.detailed(run.points.get(i), 1.5, 1.02, i == point ? 3 * factor : 3));
        }
        return MadeUp.asNight(run);
    }

    private void learn(int nights, double factor) {
        IntStream.range(0, nights).forEach(_ -> judge.add(night(_ -> factor)));
    }

    private RunSummary night(IntToDoubleFunction factor) {
        double shared = 0.005 * random.nextGaussian();
        return MadeUp.asNight(
                MadeUp.night(0, point -> factor.applyAsDouble(point) * (1 + shared + 0.005 * random.nextGaussian())));
    }
}
