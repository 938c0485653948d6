package collbench.bench.experiment.tune;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.experiment.tune.SimulatedTestbed.Algorithm;
import collbench.bench.experiment.tune.SimulatedTestbed.Noise;
import collbench.bench.experiment.tune.SimulatedTestbed.TrueTime;
import collbench.core.backend.Tuner.Candidate;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.Target;
import collbench.core.collective.Broadcast;
import collbench.core.result.Finding;
import collbench.core.result.Tuning;
import collbench.core.result.Tuning.Outcome;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TuneSearchTest {
    private static final Target TARGET = new Target("broadcast", new Broadcast());
    private static final List<Long> SIZES =
            LongStream.rangeClosed(3, 24).mapToObj(power -> 1L << power).toList();
    private static final RuleSearch SEARCH = new RuleSearch(
            TARGET,
            "abcdefghij"
                    .chars()
                    .<Candidate>mapToObj(c -> new Algorithm(Character.toString(c)))
                    .toList(),
            SIZES);

    @ParameterizedTest
    @EnumSource
    void equalCandidatesGetARuleInAtMost5Of100Runs(Noise noise) {
        long runsWithARule = IntStream.range(0, 100)
                .filter(seed -> !run(SEARCH, new SimulatedTestbed((_, _) -> 10, noise, seed))
                        .rules()
                        .isEmpty())
                .count();

        assertThat(runsWithARule).isLessThanOrEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource
    void aRealGainIsFoundAtNearlyEverySize(Noise noise) {
        Task.Found found = run(SEARCH, new SimulatedTestbed((name, _) -> name.equals("c") ? 5 : 10, noise, 1));

        assertThat(found.rules()).extracting(rule -> rule.candidate().label()).containsOnly("c");
        assertThat(found.sizes())
                .filteredOn(size -> size.outcome() == Outcome.FASTER)
                .hasSizeGreaterThanOrEqualTo(20);
    }

    @Test
    void aGainWithinTheMarginGetsNoRule() {
        assertThat(rules((name, _) -> name.equals("c") ? 9.7 : 10)).isEmpty();
    }

    @Test
    void neighboursShareARuleAlsoWhereAnotherCandidateIsAsGood() {
        TrueTime truth = (name, bytes) -> switch (name) {
            case "a" -> bytes < 1024 ? 5 : 20;
            case "b" -> bytes == 64 ? 4.95 : 10;
            case "c" -> bytes >= 1 << 20 ? 2 : 10;
            default -> 10;
        };

        assertThat(rules(truth)).containsExactly("a 8 1023", "c 1048576 16777216");
    }

    @Test
    void aRuleStopsAtItsLastSizeIfTheCandidateLosesBeforeTheNext() {
        assertThat(rules((name, bytes) -> name.equals("a") ? (bytes <= 600 ? 5 : 20) : 10))
                .containsExactly("a 8 512");
    }

    @Test
    void farSizesShareARuleOnlyIfItWinsBetweenThem() {
        RuleSearch coarse = new RuleSearch(TARGET, SEARCH.candidates(), List.of(1024L, 32_768L, 1_048_576L));
        TrueTime truth = (name, bytes) -> name.equals("a") ? (bytes == 8192 ? 13 : 5) : 10;

        assertThat(run(coarse, new SimulatedTestbed(truth, Noise.QUIET, 1)).rules())
                .extracting(rule -> rule.fromBytes() + " " + rule.toBytes())
                .containsExactly("1024 1024", "32768 1048576");
    }

    @Test
    void losersAreDroppedAfterTwoBatches() {
        SimulatedTestbed testbed = new SimulatedTestbed((name, _) -> name.equals("a") ? 20 : 10, Noise.QUIET, 1);

        run(SEARCH, testbed);

        assertThat(testbed.batches).containsEntry("a", 2 * SIZES.size());
    }

    /** One size is in the races, and the other is met only as the far end of a rule. */
    @Test
    void aCandidateThatFailsAtAnySizeIsInNoRule() {
        for (long failingBytes : new long[] {1 << 24, 1020}) {
            SimulatedTestbed testbed =
                    new SimulatedTestbed((name, bytes) -> name.equals("a") && bytes < 1024 ? 5 : 10, Noise.QUIET, 1);
            testbed.failsAt = (name, bytes) -> name.equals("a") && bytes == failingBytes;

            Task.Found found = run(SEARCH, testbed);

            assertThat(found.rules()).isEmpty();
            assertThat(found.sizes()).extracting(Tuning.Size::outcome).containsOnly(Outcome.NO_GAIN);
        }
    }

    @Test
    void aVerifiedRuleFailsOnlyWhereItIsSlower() {
        List<Tuning.Size> sizes = verify((name, bytes) -> name.equals("a") ? bytes / 6.4 : 10, Noise.QUIET);

        assertThat(sizes)
                .extracting(Tuning.Size::outcome)
                .containsExactly(Outcome.FASTER, Outcome.NO_GAIN, Outcome.SLOWER);
        assertThat(Harm.findings(sizes, true)).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).isEqualTo(Finding.Kind.SLOW);
            assertThat(finding.text()).startsWith("broadcast by a at 128 B is ");
        });
    }

    @Test
    void aFileThatCouldNotBeJudgedDoesNotPass() {
        Random wild = new Random(1);
        List<Tuning.Size> noisy = verify((_, _) -> Math.exp(2 * wild.nextGaussian()), Noise.WIDE);

        assertThat(Harm.findings(noisy, true)).extracting(Finding::kind).containsOnly(Finding.Kind.NOT_JUDGED);
        assertThat(Harm.findings(List.of(), true)).extracting(Finding::kind).containsOnly(Finding.Kind.NOT_JUDGED);
        assertThat(Harm.findings(List.of(), false)).isEmpty();
    }

    private static List<Tuning.Size> verify(TrueTime truth, Noise noise) {
        Rule rule = new Rule(TARGET, 0, 200, new Algorithm("a"));
        return run(
                        new Verification(TARGET, List.of(rule), List.of(32L, 64L, 128L)),
                        new SimulatedTestbed(truth, noise, 1))
                .sizes();
    }

    private static List<String> rules(TrueTime truth) {
        return run(SEARCH, new SimulatedTestbed(truth, Noise.QUIET, 1)).rules().stream()
                .map(rule -> rule.candidate().label() + " " + rule.fromBytes() + " " + rule.toBytes())
                .toList();
    }

    private static Task.Found run(Task task, Testbed testbed) {
        Random random = new Random(1);
        return task.run(testbed, new Duel(task.steps(), task instanceof Verification, random), random, () -> {});
    }
}
