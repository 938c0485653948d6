package collbench.bench.engine.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeoutsTest {
    @ParameterizedTest
    @CsvSource({",, 2, 300", "PT30S,, 4096, 1324", "PT1H,, 4096, 3600", "PT1H, PT5S, 4096, 5"})
    void theStartHasALimitOfItsOwnThatGrowsWithTheJob(Duration measuring, Duration startUp, int ranks, long seconds) {
        Timeouts timeouts = new Timeouts(Optional.ofNullable(measuring), Optional.ofNullable(startUp));

        assertThat(Duration.ofNanos(timeouts.startUpNs(ranks))).hasSeconds(seconds);
    }

    @Test
    void theDefaultGrowsWithTheBatch() {
        assertThat(Duration.ofNanos(Timeouts.DEFAULT.measuringNs(1_000_000))).hasSeconds(120);
        assertThat(Duration.ofNanos(Timeouts.DEFAULT.measuringNs(30_000_000_000L)))
                .hasSeconds(600);
    }

    @Test
    void zeroMeansNoLimitAtTheStartEither() {
        Timeouts off = new Timeouts(Optional.of(Duration.ZERO), Optional.empty());

        assertThat(off.measuringNs(0)).isEqualTo(off.startUpNs(2)).isEqualTo(Long.MAX_VALUE);
    }
}
