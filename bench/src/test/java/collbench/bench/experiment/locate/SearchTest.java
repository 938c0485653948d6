package collbench.bench.experiment.locate;

import static collbench.bench.experiment.locate.SimulatedFabric.titles;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.experiment.locate.SimulatedFabric.Trial;
import collbench.core.result.Suspect;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
    private static SimulatedFabric slowWhere(Predicate<RankPair> slow) {
        return new SimulatedFabric(new Random(7), 0.03, pair -> slow.test(pair) ? 1.5 : 1);
    }

    @Test
    void findsUpToFiveSlowHostsAmong1024InTwentyRounds() {
        for (int seed = 0; seed < 12; seed++) {
            Trial trial = SimulatedFabric.largeCluster(seed, 1);
            assertThat(trial.right()).as("seed %d", seed).isTrue();
            assertThat(trial.rounds()).as("seed %d", seed).isLessThanOrEqualTo(20);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 16, 17, 100})
    void namesTheSlowHostAndOtherwiseNobody(int hosts) {
        assertThat(titles(slowWhere(pair -> pair.has(2)).search(hosts, 1, false)))
                .containsExactly("host n2");
        assertThat(titles(slowWhere(_ -> false).search(hosts, 1, false))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 7, 16, 40})
    void namesASlowLinkAndNeitherOfItsHosts(int hosts) {
        Search.Result verdict = slowWhere(new RankPair(0, 2)::equals).search(hosts, 1, hosts > 16);

        assertThat(titles(verdict)).containsExactly("link between n0 and n2");
        assertThat(verdict.survey().pairs()).hasSize(hosts * (hosts - 1) / 2);
        assertThat(Locate.excluded(verdict.suspects())).isEmpty();
    }

    @Test
    void twoSlowHostsOfFourDoNotSetTheStandard() {
        assertThat(titles(slowWhere(pair -> pair.has(0) || pair.has(3)).search(4, 1, false)))
                .containsExactly("host n0", "host n3");
    }

    @Test
    void oneSlowRailIsARankAndAllOfThemAreTheHost() {
        Predicate<RankPair> crosses = pair -> pair.low() / 4 != pair.high() / 4;
        Search.Result verdict = slowWhere(
                        crosses.and(pair -> pair.has(6) || pair.low() / 4 == 4 || pair.high() / 4 == 4))
                .search(8, 4, false);

        assertThat(titles(verdict)).containsExactly("host n4", "rank 6 on n1");
        assertThat(Locate.excluded(verdict.suspects())).containsExactly("n1", "n4");
    }

    @Test
    void pairsWithinAHostAreComparedOnlyWithTheirLike() {
        SimulatedFabric twoSockets = new SimulatedFabric(new Random(7), 0.03, pair -> {
            double byDesign = pair.low() / 2 == pair.high() / 2 ? 0.1 : pair.low() / 4 == pair.high() / 4 ? 0.3 : 1;
            return byDesign * (pair.equals(new RankPair(8, 9)) ? 1.5 : 1);
        });

        assertThat(titles(twoSockets.search(4, 4, false))).containsExactly("link between ranks 8 and 9 on n2");
        assertThat(titles(twoSockets.search(1, 4, false))).isEmpty();
    }

    @Test
    void aHostAloneHasItsSlowRankNamed() {
        assertThat(titles(slowWhere(pair -> pair.has(5)).search(1, 8, false))).containsExactly("rank 5 on n0");
    }

    @Test
    void hostsWithFewerRanksAreStillJudged() {
        List<String> hosts = List.of("a", "a", "a", "b", "b", "c", "c", "c", "d", "e", "e");

        assertThat(titles(slowWhere(pair -> pair.has(8)).search(hosts, false))).containsExactly("host d");
        assertThat(titles(slowWhere(_ -> false).search(hosts, false))).isEmpty();
    }

    @Test
    void whatIsSlowOnlyDuringTheSurveyIsNotBlamed() {
        AtomicInteger times = new AtomicInteger();
        Search.Result verdict = slowWhere(pair -> pair.has(1) && times.incrementAndGet() <= 2 * 10)
                .search(8, 1, false);

        assertThat(verdict.survey().pairs()).anyMatch(pair -> pair.slowdown().getLast() > 1.3);
        assertThat(verdict.suspects()).isEmpty();
    }

    @Test
    void aSlowdownOfEverythingDuringTheRetestsBlamesNobody() {
        AtomicInteger times = new AtomicInteger();
        // Three hosts have a survey of nine pairs, each at two sizes.
        SimulatedFabric fabric = slowWhere(pair -> times.incrementAndGet() > 2 * 9 || pair.equals(new RankPair(0, 2)));

        assertThat(fabric.search(3, 1, false).suspects()).isEmpty();
    }

    @Test
    void aHostThatPassesItsRetestsByLuckIsNotTakenForThreeLinks() {
        AtomicInteger times = new AtomicInteger();
        // It is in the nine rounds of the survey and then in three retests, each at two sizes.
        SimulatedFabric fabric = slowWhere(pair -> pair.has(2) && times.getAndIncrement() / 6 != 3);

        assertThat(titles(fabric.search(4, 1, false))).containsExactly("host n2");
    }

    @Test
    void aNoisyFabricRaisesTheBar() {
        assertThat(IntStream.range(0, 100)
                        .mapToObj(seed -> new SimulatedFabric(new Random(seed), 0.15, _ -> 1).search(4, 1, false)))
                .allMatch(verdict -> verdict.suspects().isEmpty())
                .anyMatch(verdict -> verdict.warnings().toString().contains("goes unnoticed"));
    }

    @Test
    void twoHostsGiveNoVerdict() {
        assertThat(slowWhere(_ -> true).search(2, 1, false).survey().judged()).isFalse();
    }

    @Test
    void theExcludeListHasSlurmsShortNames() {
        List<Suspect> suspects = List.of("gpu7.example.org", "10.0.0.3").stream()
                .map(host -> new Suspect(Suspect.Kind.HOST, List.of(host), List.of(0), 8, 2, ""))
                .toList();

        assertThat(Locate.excluded(suspects)).containsExactly("gpu7", "10.0.0.3");
    }
}
