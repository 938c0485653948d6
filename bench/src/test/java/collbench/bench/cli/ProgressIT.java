package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgressIT {
    private static final String SWEEP = "all_reduce --backend threads -t 2 -b 8 -e 16 -n 1 --tail-samples 0";

    @Test
    void aTerminalGetsALineThatIsErasedBeforeTheNextRow() {
        Programs.require("script");
        Outcome outcome = Launch.bench(SWEEP + " --time-per-point 2m")
                .env("TERM", "xterm")
                .wrapped("sh", "-c", "script --quiet --return --command \"$*\" /dev/null", "-")
                .run()
                .exits(0);

        assertThat(outcome.out()).containsPattern("# progress: 1 of 2 rows, about \\d+ s left\r\033\\[K +16 ");
    }

    @Test
    void itGoesToStandardErrorAndStaysOutOfARedirectedTable(@TempDir Path folder) {
        Programs.require("script");
        Path table = folder.resolve("table");
        Outcome outcome = Launch.bench("locate --backend threads -t 3 -e 8")
                .env("TERM", "xterm")
                .wrapped("sh", "-c", "script --quiet --return --command \"$* >$0\" /dev/null", table.toString())
                .run()
                .exits(5);

        assertThat(outcome.out()).containsPattern("# progress: 1 of 9 rounds within hosts, about \\d+ s left");
        assertThat(table).content().contains("# round 1: ").doesNotContain("progress", "\033");
    }

    @Test
    void theLogOfAShortRunGetsNone() {
        Outcome outcome = Launch.bench(SWEEP).run().exits(0);

        assertThat(outcome.out() + outcome.err()).doesNotContain("progress");
    }
}
