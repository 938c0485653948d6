package collbench.bench.experiment.locate;

import static collbench.bench.experiment.locate.SimulatedFabric.titles;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.experiment.locate.SimulatedFabric.Trial;
import collbench.bench.node.Topology;
import collbench.core.result.Suspect;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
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
    void oneRankThatIsSlowOnTheNetworkIsAPortAndAllOfThemAreTheHost() {
        Predicate<RankPair> crosses = pair -> pair.low() / 4 != pair.high() / 4;
        Search.Result verdict = slowWhere(
                        crosses.and(pair -> pair.has(6) || pair.low() / 4 == 4 || pair.high() / 4 == 4))
                .search(8, 4, false);

        assertThat(titles(verdict)).containsExactly("host n4", "port of rank 6 on n1");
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

        assertThat(titles(slowWhere(pair -> pair.has(8)).search(hosts, false, Topology.UNKNOWN)))
                .containsExactly("host d");
        assertThat(titles(slowWhere(_ -> false).search(hosts, false, Topology.UNKNOWN)))
                .isEmpty();
    }

    @Test
    void whatIsSlowOnlyDuringTheSurveyIsNotBlamed() {
        AtomicInteger times = new AtomicInteger();
        Search.Result verdict =
                slowWhere(pair -> pair.has(1) && times.incrementAndGet() <= 10).search(8, 1, false);

        assertThat(verdict.survey().pairs()).anyMatch(pair -> pair.slowdown().getLast() > 1.3);
        assertThat(verdict.suspects()).isEmpty();
    }

    @Test
    void aSlowdownOfEverythingDuringTheRetestsBlamesNobody() {
        AtomicInteger times = new AtomicInteger();
        // Three hosts have a survey of nine pairs.
        SimulatedFabric fabric = slowWhere(pair -> times.incrementAndGet() > 9 || pair.equals(new RankPair(0, 2)));

        assertThat(fabric.search(3, 1, false).suspects()).isEmpty();
    }

    @Test
    void aHostThatPassesItsRetestsByLuckIsNotTakenForThreeLinks() {
        AtomicInteger times = new AtomicInteger();
        // It is in the nine rounds of the survey and then in three retests.
        SimulatedFabric fabric = slowWhere(pair -> pair.has(2) && times.getAndIncrement() / 3 != 3);

        assertThat(titles(fabric.search(4, 1, false))).containsExactly("host n2");
    }

    private static Topology leavesOf(int hostsPerLeaf, int hosts) {
        return new FatTree(hosts, hostsPerLeaf, true, false).topology();
    }

    @ParameterizedTest
    @CsvSource({"4, 2", "6, 3", "6, 2", "5, 3", "16, 4", "40, 20", "64, 8"})
    void aSlowUplinkIsOneSuspectWithOrWithoutATopology(int hosts, int perLeaf) {
        SimulatedFabric fabric = slowWhere(pair -> (pair.low() / perLeaf == 1) != (pair.high() / perLeaf == 1));
        List<String> behind = leavesOf(perLeaf, hosts).hostsByLeaf().get("leaf1");

        for (Topology topology : List.of(Topology.UNKNOWN, leavesOf(perLeaf, hosts))) {
            List<Suspect> suspects = fabric.search(hosts, 1, false, topology).suspects();

            assertThat(suspects).singleElement().satisfies(suspect -> {
                assertThat(suspect.kind()).isEqualTo(Suspect.Kind.SWITCH);
                assertThat(suspect.hosts()).isEqualTo(behind);
                assertThat(suspect.switchName())
                        .isEqualTo(!topology.known() ? null : hosts > 2 * perLeaf ? "leaf1" : "leaf0 or leaf1");
            });
            assertThat(Locate.excluded(suspects)).isEmpty();
        }
    }

    @Test
    void hostsThatAreSlowWithEachOtherTooAreNotTheirUplink() {
        assertThat(titles(slowWhere(pair -> pair.high() >= 2).search(4, 1, false, leavesOf(2, 4))))
                .containsExactly("host n2", "host n3");
    }

    @Test
    void aSlowHostBehindASlowUplinkIsFoundToo() {
        SimulatedFabric fabric = slowWhere(pair -> pair.has(9) || (pair.low() / 8 == 1) != (pair.high() / 8 == 1));

        assertThat(titles(fabric.search(64, 1, false, leavesOf(8, 64))))
                .containsExactly("host n9", "uplink of switch leaf1");
    }

    @Test
    void aWrongTopologyDoesNotHideTheTrueSides() {
        assertThat(titles(slowWhere(pair -> pair.low() % 2 != pair.high() % 2).search(6, 1, false, leavesOf(3, 6))))
                .containsExactly("uplink of the switch of n1 and 2 more hosts");
    }

    @Test
    void anOversubscribedFabricGetsAWarningAndNoSuspect() {
        Search.Result verdict =
                slowWhere(pair -> pair.low() / 4 != pair.high() / 4).search(16, 1, false, leavesOf(4, 16));

        assertThat(verdict.suspects()).isEmpty();
        assertThat(verdict.warnings()).singleElement().asString().contains("oversubscribed");
    }

    @Test
    void oneSlowRailIsBlamedButHalfOfThemMayBeByDesign() {
        Predicate<RankPair> crosses = pair -> pair.low() / 4 != pair.high() / 4;
        Search.Result one = slowWhere(crosses.and(pair -> pair.low() % 4 == 2)).search(5, 4, false);
        Search.Result half = slowWhere(crosses.and(pair -> pair.low() % 4 >= 2)).search(5, 4, false);

        assertThat(titles(one)).containsExactly("rail 2");
        assertThat(Locate.excluded(one.suspects())).isEmpty();
        assertThat(half.suspects()).isEmpty();
        assertThat(half.warnings()).singleElement().asString().contains("local ranks 2-3");
    }

    @Test
    void gpusAndPortsAreNamedAndRanksThatShareAPortAreOneSuspect() {
        List<String> hosts =
                IntStream.range(0, 32).mapToObj(rank -> "n" + rank / 8).toList();
        List<Hardware> hardware = IntStream.range(0, 32)
                .mapToObj(rank -> new Hardware("0000:1" + rank % 8 + ":00", "mlx5_" + rank % 8 / 2 + ":1"))
                .toList();
        SimulatedFabric fabric =
                slowWhere(pair -> pair.has(5) || (pair.low() / 8 != pair.high() / 8 && (pair.has(18) || pair.has(19))));

        assertThat(titles(Search.run(
                        new Search.Plan(hosts, hardware, Topology.UNKNOWN, SimulatedFabric.SIZES_BYTES, false),
                        fabric)))
                .containsExactly("port mlx5_1:1 of ranks 18, 19 on n2", "rank 5 on n0 (GPU 0000:15:00)");
    }

    @ParameterizedTest
    @EnumSource(FatTree.Kind.class)
    void eachKindOfFaultInAFatTreeIsNamedAlone(FatTree.Kind kind) {
        for (boolean withTopology : List.of(true, false)) {
            FatTree tree = new FatTree(96, 4, withTopology, kind == FatTree.Kind.LINK);
            Random random = new Random(3);
            FatTree.Trial trial = tree.trial(List.of(tree.fault(kind, random)), random);

            assertThat(trial.answers())
                    .containsExactly(trial.faults().getFirst().answer());
        }
    }

    @Test
    void mixedFaultsAreNamedExactlyAndASoundFabricIsNotBlamed() {
        FatTree tree = new FatTree(64, 8, true, true);

        assertThat(IntStream.range(0, 40)
                        .filter(seed -> tree.trial(seed, 1 + seed % 3).right()))
                .hasSizeGreaterThanOrEqualTo(36);
        assertThat(IntStream.range(0, 10)).allMatch(seed -> tree.trial(seed, 0).right());
    }

    @Test
    void theSlowdownThatIsSaidToShowDoesShow() {
        List<Search.Result> saidToShow = IntStream.range(0, 200)
                .mapToObj(seed -> new SimulatedFabric(
                                new SplittableRandom(seed), 0.03, pair -> pair.equals(new RankPair(3, 7)) ? 1.22 : 1)
                        .search(16, 1, false))
                .filter(verdict -> verdict.survey().largestLevels().getFirst().visibleSlowdown() <= 1.22)
                .toList();

        assertThat(saidToShow.size()).isGreaterThan(50);
        assertThat(saidToShow.stream()
                        .filter(verdict -> verdict.suspects().isEmpty())
                        .count())
                .isLessThan(saidToShow.size() / 20);
    }

    @Test
    void greatNoiseIsNoPass() {
        Random random = new Random(1);
        Search.Result verdict =
                new SimulatedFabric(random, 0, _ -> Math.exp(0.5 * random.nextGaussian())).search(32, 1, false);

        assertThat(verdict.survey().judged()).isFalse();
        assertThat(verdict.doubt()).contains("vary so much");
    }

    @Test
    void aNoisyFabricRaisesTheBar() {
        assertThat(IntStream.range(0, 100)
                        .mapToObj(seed -> new SimulatedFabric(new Random(seed), 0.15, _ -> 1).search(4, 1, false)))
                .allMatch(verdict -> verdict.suspects().isEmpty())
                .anyMatch(verdict -> verdict.warnings().toString().contains("may go unnoticed"));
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
