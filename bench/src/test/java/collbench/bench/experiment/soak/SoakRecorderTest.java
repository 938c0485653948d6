package collbench.bench.experiment.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import collbench.bench.experiment.soak.SensorReader.Reading;
import collbench.bench.results.ResultJson;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.Sensors;
import collbench.core.result.SoakLog;
import collbench.core.result.StallEvent;
import collbench.core.result.StallEvent.Cause;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakRecorderTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Sensors COOL = new Sensors(55, 1980, 2619, List.of("power"), Map.of());

    private final SimulatedSoak soak = new SimulatedSoak(16, 1, Duration.ofMinutes(1));

    @Test
    void aPassSaysWhatItCouldHaveSeen() {
        for (int second = 0; second < 120; second++) {
            soak.turn(SECOND, second % 2 == 0 ? 1 : 1.01, List.of(soak.gpu(3, COOL)));
        }
        assertThat(soak.soFar().verdict()).isEqualTo(Verdict.FAIL);
        RunResult run = soak.finish();

        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.warnings()).isEmpty();
        assertThat(run.stalls()).isEmpty();
        assertThat(run.points().getFirst().timeUs()).isCloseTo(1.005 * 52.195, withinPercentage(0.1));
        assertThat(String.join("\n", run.soak().coverage()))
                .contains("120 operations validated", "0 past 250 ms in 2 min", "an end 11% slower", "1 of 16 GPUs")
                .contains("errors of the network would not have shown");
    }

    @Test
    void aFreezeIsOneStallWhicheverStepTheOthersFeelItIn() {
        soak.delay(9, 2, 500, 480, 0, 0)
                .delay(1, 2, 130, 0, 0, 0)
                .delay(1, 3, 400, 0, 0, 0)
                .turn();
        // In the last step before a sample, so the others tell of it only in the next.
        soak.delay(0, 9, 500, 480, 0, 490).delay(1, 10, 501, 0, 0, 500).turn().turn();

        assertThat(soak.finish().stalls())
                .extracting(StallEvent::cause, StallEvent::ranks, StallEvent::durationUs)
                .containsExactly(tuple(Cause.FROZEN, List.of(9), 500_000L), tuple(Cause.FROZEN, List.of(0), 501_000L));
    }

    @Test
    void freezesInNeighbouringStepsAreOneStallOnlyIfTheyOverlap() {
        soak.delay(2, 0, 500, 480, 0, 0).delay(3, 1, 500, 480, 0, 0).turn();
        soak.delay(2, 0, 300, 280, 0, 0).delay(3, 1, 300, 280, 0, 0).turn();

        assertThat(soak.finish().stalls())
                .extracting(StallEvent::ranks)
                .containsExactly(List.of(2, 3), List.of(2), List.of(3));
    }

    @Test
    void aRankThatRunsIsNamedOnlyIfTheOthersWaitForIt() {
        soak.delay(4, 0, 400, 0, 0, 1).delay(5, 0, 400, 0, 0, 399).turn();
        soak.delay(4, 0, 400, 0, 0, 1).delay(5, 0, 400, 0, 0, 1).turn();
        soak.delay(4, 0, 400, 0, 0, 400).delay(5, 0, 400, 0, 0, 400).turn();
        // This freeze is too short to be the cause.
        soak.delay(4, 0, 9000, 130, 0, 0).delay(5, 0, 9000, 0, 0, 0).turn();

        assertThat(soak.finish().stalls())
                .extracting(stall -> stall.cause() + " " + stall.ranks())
                .containsExactly("LATE [4]", "UNKNOWN []", "UNKNOWN []", "UNKNOWN []");
    }

    @Test
    void aPauseOfTheJvmAndAShortDelayAreNoStalls() {
        soak.delay(4, 0, 400, 0, 380, 0).delay(5, 1, 400, 0, 0, 400).turn();
        soak.delay(4, 0, 249, 230, 0, 0).turn();
        RunResult run = soak.finish();

        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.soak().jvmPauses()).isOne();
        assertThat(run.warnings()).containsExactly("the soak was too short to judge drift");
    }

    @Test
    void aCompilerDoesNotExcuseAFreeze() {
        soak.delay(4, 0, 1900, 480, 0, 0).delay(5, 0, 1900, 0, 1400, 0).turn();

        assertThat(soak.finish().stalls()).extracting(StallEvent::ranks).containsExactly(List.of(4));
    }

    @Test
    void aStallHasTheReadingsOfItsRank() {
        Sensors hot = new Sensors(91, 1200, 2619, List.of("thermal"), Map.of("ecc_corrected", 2L));
        Sensors hotter = new Sensors(99, 900, 2619, List.of(), Map.of());
        Reading port = new Reading(
                soak.ranks.get(9).host(), "mlx5_0:1", false, true, Sensors.ofErrors(Map.of("retrans_pkts", 7L)));
        // Two ranks that share a GPU both read it.
        List<Reading> readings = List.of(soak.gpu(1, hotter), soak.gpu(9, hot), soak.gpu(9, hot), port);
        RunResult run =
                soak.delay(9, 0, 500, 480, 0, 0).turn(SECOND, 1, readings).finish();

        assertThat(run.findings())
                .singleElement()
                .extracting(Finding::text)
                .asString()
                .endsWith("rank 9 on gpu-00001.hall-2.example.org stood still; 91 C, 1200 MHz, throttled (thermal),"
                        + " ecc_corrected +2, retrans_pkts +7");
        assertThat(run.soak().timeline().getFirst().sensors().maxTemperatureC()).isEqualTo(99);
        assertThat(run.warnings())
                .anyMatch(text -> text.contains("throttled"))
                .anyMatch(text -> text.contains("corrected"));
    }

    @Test
    void driftAndLinkErrorsFail() {
        for (int second = 0; second < 60; second++) {
            Sensors sensors = second == 20 || second == 40 ? Sensors.ofErrors(Map.of("link_errors", 3L)) : COOL;
            soak.turn(SECOND, second < 30 ? 1 : 1.3, List.of(soak.gpu(2, sensors)));
        }

        assertThat(soak.finish().findings())
                .extracting(finding -> finding.kind().label() + ": " + finding.text())
                .containsExactly(
                        "hardware_errors: errors after 21 s: gpu-00000.hall-2.example.org GPU 0000:a2:00 link_errors +3",
                        "hardware_errors: errors in all: gpu-00000.hall-2.example.org GPU 0000:a2:00 link_errors +6",
                        "drift: the speed drifted: all_reduce at 1 MiB ended 30% slower than it began");
    }

    /** Every turn has errors, and two stalls with hundreds of frozen ranks. */
    @ParameterizedTest
    @CsvSource({"16384, 1, 1100", "1024, 400, 55"})
    void aWeekOfEndlessStallsStaysSmall(int ranks, int points, int turns) throws IOException {
        Duration week = Duration.ofDays(7);
        SimulatedSoak big = new SimulatedSoak(ranks, points, week);
        Sensors bad =
                new Sensors(91, 1200, 2619, List.of("power", "thermal"), Map.of("link_errors", 3L, "pcie_replays", 9L));
        List<Reading> all =
                IntStream.range(0, ranks).mapToObj(rank -> big.gpu(rank, bad)).toList();
        for (int turn = 0; turn < turns; turn++) {
            for (int rank = 0; rank < ranks; rank += ranks / 128) {
                big.delay(rank, 0, 300 + turn, 300 + turn, 0, 0).delay(rank, 4, 300, 300, 0, 0);
            }
            big.turn(week.dividedBy(turns), 1 + turn % 7 / 97.0, turn == turns - 1 ? all : all.subList(0, 8));
        }
        RunResult run = big.finish();

        assertThat(ResultJson.mapper().writeValueAsBytes(run).length).isLessThan(20_000_000);
        assertThat(run.soak().timeline().size() * points).isBetween(990, 20_000);
        assertThat(run.soak().timeline().stream()
                        .mapToLong(SoakLog.Interval::stalls)
                        .sum())
                .isEqualTo(run.soak().stallCount())
                .isEqualTo(2L * turns);
        assertThat(run.stalls()).hasSize(Math.min(2 * turns, StallLog.MOST_KEPT));
        assertThat(run.stalls())
                .anyMatch(stall -> stall.durationUs() == (299 + turns) * 1000L && stall.lateRanks() == 128);
        assertThat(run.findings()).hasSize(4).allMatch(finding -> finding.text().length() < 1000);
    }
}
