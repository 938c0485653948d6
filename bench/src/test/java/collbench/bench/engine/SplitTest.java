package collbench.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SplitTest {
    @ParameterizedTest
    @CsvSource({
        "AND 0x7,AND 0x7,5",
        "&7,AND 0x7,5",
        "or 0b10,OR 0x2,15",
        "MOD 8,MOD 8,5",
        "% 8,MOD 8,5",
        "DIV8,DIV 8,1",
        "/ 4,DIV 4,3"
    })
    void coloursRankThirteen(String text, String label, int colour) {
        Split split = Split.from(Map.of("NCCL_TESTS_SPLIT", text)).orElseThrow();
        assertThat(split.label()).isEqualTo(label);
        assertThat(split.colour(13)).isEqualTo(colour);
    }

    @Test
    void theMaskIsHexadecimalAndWins() {
        assertThat(Split.from(Map.of("NCCL_TESTS_SPLIT", "MOD 2", "NCCL_TESTS_SPLIT_MASK", "10")))
                .contains(new Split("AND", 16));
    }

    @ParameterizedTest
    @ValueSource(strings = {"MOD 0", "XOR 1", "AND seven", "8"})
    void refusesWhatItCannotRead(String text) {
        assertThatThrownBy(() -> Split.from(Map.of("NCCL_TESTS_SPLIT", text)))
                .hasMessageContaining("NCCL_TESTS_SPLIT '" + text + "'");
    }
}
