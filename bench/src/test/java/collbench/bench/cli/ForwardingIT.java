package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.sites.SiteMpi;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Open MPI 5 mixes a rank's streams only when it is behind with both, which no test can bring about at will. */
@Tag(Launch.SHARES_THE_MACHINE)
class ForwardingIT {
    private static final String FAILING =
            "all_reduce -b 8 -e 1M -w 0 -n 1 --tail-samples 2 --min-busbw all_reduce:1M=99999 --output -";

    @TempDir
    Path folder;

    @Test
    void aLongJsonBetweenMessagesArrivesWhole() throws IOException {
        Path saved = folder.resolve("run.json");

        Outcome outcome = underOpenMpi5(FAILING + " --output", saved).run().exits(1);

        assertThat(outcome.out()).hasSizeGreaterThan(4 * 4096).isEqualTo(Files.readString(saved));
    }

    /** A busy machine only lengthens the gap. The times of files are good to 10 ms. */
    @Test
    void theMessageAfterTheJsonLeavesTimeToReadIt() throws IOException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");

        underOpenMpi5(FAILING).inEachRank("exec >" + out + " 2>" + err).run().exits(1);

        assertThat(Files.readAllLines(err).getLast()).startsWith("# Test failure");
        assertThat(Duration.between(
                        Files.getLastModifiedTime(out).toInstant(),
                        Files.getLastModifiedTime(err).toInstant()))
                .isGreaterThanOrEqualTo(Duration.ofMillis(180));
    }

    private static Launch underOpenMpi5(String words, Object... more) {
        return Launch.bench(words, more).under(SiteMpi.OPEN_MPI_5.prefix() + "/bin/mpirun", "-np", "1");
    }
}
