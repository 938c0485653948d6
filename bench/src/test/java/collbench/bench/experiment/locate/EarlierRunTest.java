package collbench.bench.experiment.locate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.testing.Outcome;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EarlierRunTest {
    /** Of four hosts, whose typical time at 64 KiB is 21.91 us. */
    private static final Path RELEASED = Path.of("src/test/resources/released/0.1.0/locate.json");

    private final RunResult now = Outcome.result(RELEASED);

    private List<String> slowdownsAt(double typicalUs) {
        EarlierRun earlier = EarlierRun.read(RELEASED, now);
        Survey.Level level = new Survey.Level(NetworkSurvey.WHERE, 65536, typicalUs, 1.2, 1.3, null);
        return earlier.slowdowns(
                earlier.beside(new Survey(List.of(8L, 65536L), 9, true, true, List.of(), null, List.of(level))), now);
    }

    @Test
    void aReleasedResultIsABaseline() {
        assertThat(slowdownsAt(25)).isEmpty();
        assertThat(slowdownsAt(10)).isEmpty();
        assertThat(slowdownsAt(43.8))
                .singleElement()
                .asString()
                .startsWith("all pairs between hosts: 2.00 times the baseline's time at 64 KiB");
    }

    @Test
    void aSizeThatItLacksIsRefused() {
        assertThatThrownBy(() -> EarlierRun.read(RELEASED, now).requireSize(1 << 20))
                .hasMessageContaining("no times at 1 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "survey"         | "other"          | not the result of one finished locate
            "memory": "host" | "memory": "cuda" | with mpi, cuda memory and 1 rank a host, but this job has mpi, host
            [3.032,24.612]   | [3.032]          | is missing or invalid
            [3.032,24.612]   | [3.032,0]        | damaged
            [0,2]            | [0,9]            | is missing or invalid
            """)
    void oneThatCannotBeComparedIsRefused(String text, String changed, String cause, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(
                folder.resolve("earlier.json"), Files.readString(RELEASED).replace(text, changed));

        assertThatThrownBy(() -> EarlierRun.read(file, now)).hasMessageContaining(cause);
    }
}
