package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CertifyCommandTest {
    @ParameterizedTest
    @CsvSource({"3200G, 400", "3.2T, 400", "100M, 0.0125", "400 Gb/s, 50", "200mbit, 0.025", "400Gbps, 50"})
    void aLinkRateIsInDecimalBits(String text, double gbS) {
        assertThat(CertifyCommand.gigabytesPerSecond(text)).isEqualTo(gbS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"400", "50GB/s", "0G", "-1G", "3,2T", "4Gi", ""})
    void aRateThatCouldMeanSomethingElseIsRefused(String text) {
        assertThatThrownBy(() -> CertifyCommand.gigabytesPerSecond(text)).hasMessageContaining("such as 3200G");
    }

    @Test
    void sharesAndRatiosAreReadAsPeopleWriteThem() {
        assertThat(Stream.of("85%", "85", "0.85").map(CertifyCommand::share)).containsOnly(0.85);
        assertThat(Stream.of("1.5", "3:2", "1.5:1").map(CertifyCommand::ratio)).containsOnly(1.5);
        for (String text : List.of("0%", "101%", "1", "most")) {
            assertThatThrownBy(() -> CertifyCommand.share(text)).hasMessageContaining("such as 85%");
        }
        for (String text : List.of("1:2", "2:0", "0", "two")) {
            assertThatThrownBy(() -> CertifyCommand.ratio(text)).hasMessageContaining("such as 2:1");
        }
    }
}
