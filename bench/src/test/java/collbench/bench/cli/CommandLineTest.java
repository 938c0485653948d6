package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RunEvent;
import collbench.bench.testing.InProcess;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    @Test
    void helpOpensWithTheCommandsAndExamplesAndThenGroupsTheFlags() {
        String help = InProcess.bench("--help").exits(0).out();

        assertThat(help.lines().limit(Commands.BY_NAME.size() + 11).collect(Collectors.joining("\n")))
                .containsSubsequence("Commands:", "locate", "check", "Examples:", "-g 8", "mpirun", "--record");
        assertThat(help)
                .containsSubsequence(
                        "What to measure:",
                        "--minbytes",
                        "Where to run:",
                        "--backend",
                        "How to time:",
                        "--iters",
                        "When to fail:",
                        "--timeout");
        assertThat(help.lines()).allMatch(line -> line.length() <= 120);
        assertThat(InProcess.bench("help").exits(0).out()).isEqualTo(help);
    }

    @Test
    void helpTakesACommand() {
        Commands.BY_NAME
                .keySet()
                .forEach(name -> assertThat(
                                InProcess.bench("help", name).exits(0).out())
                        .contains("Usage: " + name)
                        .isEqualTo(InProcess.bench(name, "--help").out()));
    }

    @ParameterizedTest
    @CsvSource({
        "chekc run.json --history h, check",
        "help locat, locate",
        "all_reduc, all_reduce",
        "--outptu=x.json, --output",
        "-d flaot, float",
        "check x --recrod, --record",
        "--algorithm rign, ring"
    })
    void aSlipGetsASuggestion(String words, String meant) {
        InProcess.bench((Object[]) words.split(" ")).isRefused(2, "did you mean '" + meant + "'?");
    }

    @Test
    void aCommandAfterItsOptionsIsNoUnknownCollective() {
        InProcess.bench("-t", "2", "locate").isRefused(2, "'locate' must come before its options");
    }

    @ParameterizedTest
    @CsvSource({
        "250ms, s, PT0.25S",
        "30, s, PT30S",
        "30, ms, PT0.03S",
        "2m, ms, PT2M",
        "1.5h, s, PT1H30M",
        "2 s, ms, PT2S",
        "0, s, PT0S"
    })
    void durationsHaveUnits(String text, String bareUnit, Duration expected) {
        assertThat(Durations.parse("-T", text, bareUnit)).isEqualTo(expected);
    }

    @Test
    void aBatchLogGetsALineNowAndThen() {
        assertThat(progress(false).lines())
                .containsExactly(
                        "# progress: 10 of 100 rows, about 90 s left",
                        "# progress: 20 of 100 rows, about 80 s left",
                        "# progress: 40 of 100 rows, about 60 s left",
                        "# progress: 80 of 100 rows, about 20 s left");
    }

    @Test
    void aTerminalGetsOneLineThatIsErasedAtTheEnd() {
        assertThat(progress(true))
                .doesNotContain("\n")
                .startsWith("\r\033[K# progress: 1 of 100 rows, about 99 s left")
                .endsWith("1 s left\r\033[K");
    }

    /** Of 100 rows that take a second each. */
    private static String progress(boolean terminal) {
        StringWriter text = new StringWriter();
        long[] clockNs = {0};
        ProgressLine line = new ProgressLine(new PrintWriter(text, true), () -> terminal, () -> clockNs[0]);
        line.start();
        for (int done = 1; done <= 100; done++) {
            clockNs[0] += 1_000_000_000;
            line.show(new RunEvent.Advanced(done, 100, "rows", Optional.empty()));
        }
        line.clear();
        return text.toString();
    }
}
