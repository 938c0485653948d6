package collbench.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
    @ParameterizedTest
    @CsvSource({
        "0,0",
        "8,8",
        "1.5k,1536",
        "128M,134217728",
        "128MB,134217728",
        "8GiB,8589934592",
        "1T,1099511627776",
        "1e9,1000000000",
        "64 KiB,65536"
    })
    void readsSizesAsPeopleWriteThem(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "8X", "1,5M", "M", "NaN", "0x10", "9999999T"})
    void refusesAnythingElseByName(String text) {
        assertThatThrownBy(() -> Sizes.parse(text))
                .isInstanceOf(BenchException.class)
                .hasMessageContaining("'" + text + "'");
    }

    @ParameterizedTest
    @CsvSource({"0,0 B", "1000,1000 B", "1536,1.5 KiB", "67108864,64 MiB", "1099511627776,1 TiB"})
    void writesThemBriefly(long bytes, String text) {
        assertThat(Sizes.format(bytes)).isEqualTo(text);
    }
}
