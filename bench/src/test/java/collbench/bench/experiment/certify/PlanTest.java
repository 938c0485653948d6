package collbench.bench.experiment.certify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.node.Topology;
import collbench.core.result.Check;
import collbench.core.result.Skip;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void roundsGrowAsTheLogarithmAndShareNoHost() {
        IntStream.concat(IntStream.rangeClosed(2, 70), IntStream.of(255, 256, 257, 1000, 1023, 1024))
                .forEach(size -> {
                    Rack rack = new SimulatedRack(size, 32, true, size).rack(true, 2);
                    List<Plan.Round> rounds = Plan.of(rack).rounds();

                    assertThat(rounds).hasSizeLessThanOrEqualTo((int) Math.ceil(Math.log(size) / Math.log(2)) + 4);
                    rounds.forEach(round -> assertThat(round.probes().stream().flatMap(probe -> probe.hosts().stream()))
                            .doesNotHaveDuplicates());
                    assertThat(rounds.stream()
                                    .flatMap(round -> round.probes().stream())
                                    .filter(probe -> probe.scope() == Check.Scope.PAIR)
                                    .flatMap(probe -> probe.hosts().stream())
                                    .collect(Collectors.toSet()))
                            .hasSize(size);
                });
    }

    @Test
    void aThousandHostsNeedFourteenRoundsAndTheBisectionLoadsEveryUplink() {
        Rack rack = new SimulatedRack(1024, 32, true, 1).rack(true, 8);
        List<Plan.Round> rounds = Plan.of(rack).rounds();

        assertThat(rounds).hasSize(14);
        assertThat(rounds.get(11).probes()).hasSize(32);
        assertThat(rounds.get(12).probes().getFirst().groups()).hasSize(512).noneMatch(rack::shareALeaf);
    }

    @Test
    void whatDoesNotApplyIsListed() {
        assertThat(Plan.of(new SimulatedRack(2, 2, false, 1).rack(false, 1)).notTested())
                .extracting(Skip::what)
                .containsExactly("each host alone", "each switch's hosts", "the bisection");
    }

    @Test
    void theHostThatAnOddBisectionLeavesOutIsListed() {
        Plan plan = Plan.of(new SimulatedRack(5, 5, false, 1).rack(false, 1));

        assertThat(plan.rounds().get(3).probes().getFirst().hosts())
                .containsExactlyInAnyOrder("node1", "node2", "node4", "node5");
        assertThat(plan.notTested()).extracting(Skip::what).contains("node3 in the bisection");
    }

    @Test
    void hostsWithUnequalRanksAreRefused() {
        assertThatThrownBy(() -> Rack.of(List.of("a", "a", "b"), Topology.UNKNOWN))
                .hasMessageContaining("rank 2 on b has 1 to a host");
    }
}
