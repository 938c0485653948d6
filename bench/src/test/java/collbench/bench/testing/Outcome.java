package collbench.bench.testing;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.ResultJson;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** How a launch ended. */
public record Outcome(int exit, String out, String err) {
    /** Fails, showing all the output, unless the exit status is {@code expected}. */
    public Outcome exits(int expected) {
        assertThat(exit).as("exit status, after\n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    /** Fails unless the run ended with one message that holds all the words, no stack trace and no table. */
    public Outcome isRefused(int status, String... words) {
        assertThat(exits(status).messages()).singleElement().asString().contains(words);
        assertThat(err).doesNotContain("\tat ");
        assertThat(rows()).isEmpty();
        return this;
    }

    /** The fields of each row of the tables. */
    public List<List<String>> rows() {
        return out.lines()
                .filter(line -> line.matches(" *\\d+ +\\d.*"))
                .map(line -> List.of(line.strip().split(" +")))
                .toList();
    }

    /** Our own lines on standard error, without warnings and without what mpirun adds. */
    public List<String> messages() {
        return err.lines()
                .filter(line -> line.startsWith("collbench: ") && !line.startsWith("collbench: warning: "))
                .toList();
    }

    public List<String> warnings() {
        return err.lines()
                .filter(line -> line.startsWith("collbench: warning: "))
                .toList();
    }

    public static RunResult result(Path json) {
        try {
            return ResultJson.mapper().readValue(json.toFile(), RunResult.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
