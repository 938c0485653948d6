package collbench.bench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.analysis.Simulation.Retesting;
import collbench.bench.analysis.Simulation.Scenario;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A small part of the documented simulation, so the bounds leave room for chance. */
class SimulationTest {
    @ParameterizedTest
    @EnumSource(names = {"NEVER", "ALWAYS"})
    void quietNightsShowSmallSlowdowns(Retesting retesting) {
        Map<String, Double> rates = Simulation.rates(Scenario.NORMAL, retesting, 40, 1);

        assertThat(rates.get(Simulation.FALSE_ALARM)).isLessThanOrEqualTo(0.005);
        assertThat(rates.get(Simulation.THREE_SIZES)).isGreaterThanOrEqualTo(0.95);
        assertThat(rates.get(Simulation.ONE_SIZE)).isGreaterThanOrEqualTo(0.98);
        assertThat(rates.get(Simulation.CREEP)).isEqualTo(1);
        assertThat(rates.get(Simulation.RETESTED)).isLessThanOrEqualTo(0.02);
        assertThatWhatIsStatedShows(rates);
    }

    @Test
    void retestsFindOneSlowSizeInHeavyTailedNoise() {
        Map<String, Double> rates = Simulation.rates(Scenario.HEAVY_TAILS, Retesting.ALWAYS, 25, 1);

        assertThat(rates.get(Simulation.ONE_SIZE)).isGreaterThanOrEqualTo(0.7);
        assertThat(rates.get(Simulation.FALSE_ALARM)).isLessThanOrEqualTo(0.01);
        assertThat(rates.get(Simulation.UNKNOWN)).isLessThanOrEqualTo(0.05);
        assertThatWhatIsStatedShows(rates);
    }

    @Test
    void withoutRetestsSuchNoiseGivesFewAlarmsAndAnHonestStatement() {
        Map<String, Double> rates = Simulation.rates(Scenario.HEAVY_TAILS, Retesting.NEVER, 40, 1);

        assertThat(rates.get(Simulation.FALSE_ALARM)).isLessThanOrEqualTo(0.025);
        assertThatWhatIsStatedShows(rates);
    }

    @Test
    void retestsDoNotTakeNoiseThatStaysAllNightForAFault() {
        Map<String, Double> rates = Simulation.rates(Scenario.HEAVY_TAILS_NIGHTLY, Retesting.ALWAYS, 12, 1);

        assertThat(rates.get(Simulation.FALSE_ALARM)).isLessThanOrEqualTo(0.04);
    }

    private static void assertThatWhatIsStatedShows(Map<String, Double> rates) {
        assertThat(rates.get(Simulation.STATED_FOR_ALL)).isGreaterThanOrEqualTo(0.75);
        assertThat(rates.get(Simulation.STATED_FOR_ONE)).isGreaterThanOrEqualTo(0.75);
    }
}
