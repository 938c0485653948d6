package collbench.bench.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "gpu01\ngpu02\ngpu03\n",
                "\uFEFFgpu01\r\n\r\n  gpu02 \r\n\tgpu03",
                "# rack 7\ngpu01 slots=8 max_slots=8\ngpu02\tslots = 8 # new\n#gpu09\nroot@gpu03\u00a0slots=8\n",
                "gpu01:8\ngpu02:8 ifhn=10.0.0.2\ngpu03 8\n",
                "gpu01\ngpu01\ngpu02\ngpu02\ngpu03\n",
                "gpu01,gpu02, gpu03\n",
                "gpu[01-03]\n",
                "gpu[01,02]:8,gpu03\n",
                "gpu[0][1-2,3] slots=8\n"
            })
    void everyFormNamesTheSameHosts(String text) {
        assertThat(HostFile.parse(text)).containsExactly("gpu01", "gpu02", "gpu03");
    }

    @Test
    void aRangeKeepsItsWidthAndWhatFollowsIt() {
        assertThat(HostFile.parse("r[1-2]n[9-10].ib\nx[099-100]"))
                .containsExactly("r1n9.ib", "r1n10.ib", "r2n9.ib", "r2n10.ib", "x099", "x100");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu[04-01]             | line 1: '[04-01]' is not a range
            gpu[01-                | line 1: 'gpu[01-' is not a host
            NodeName=gpu01 CPUs=64 | is not a host
            gpu[0-999999999]       | more than 100000 hosts
            '# none'               | names no host
            """)
    void whatIsNoHostIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> HostFile.parse(text)).hasMessageContaining(cause);
    }

    @Test
    void aShortNameMatchesItsFullNameButTwoDomainsDiffer() {
        assertThat(HostFile.missing(
                        List.of("a", "B.lab.example", "c.west", "d", "10.0.0.1", "gpu1"),
                        List.of("a.lab.example", "b", "c.east", "10.0.0.2", "gpu10")))
                .containsExactly("c.west", "d", "10.0.0.1", "gpu1");
    }
}
