package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code barrier} and {@code pingpong}. */
@Tag(Launch.SHARES_THE_MACHINE)
class LatencyTestsIT {
    @TempDir
    Path folder;

    @Test
    void bothRunOnThreeRanksAndMeetTheLogsOfOsu() throws IOException {
        Path json = folder.resolve("run.json");
        Launch.bench(
                        "barrier,pingpong --sizes 8,64K -n 3 --tail-samples 2 --output",
                        json,
                        "--output",
                        folder.resolve("run.html"))
                .ranks(3)
                .run()
                .exits(0);
        assertThat(Outcome.result(json).points())
                .filteredOn(point -> !point.inPlace())
                .extracting(Point::collective, Point::bytes, Point::wrong, Point::note)
                .containsExactly(
                        tuple("barrier", 0L, 0L, null),
                        tuple("pingpong", 8L, 0L, null),
                        tuple("pingpong", 65_536L, 0L, null));

        Path osu = Files.writeString(folder.resolve("osu.log"), """
                # OSU MPI Barrier Latency Test v7.4
                # Avg Latency(us)
                             0.52
                # OSU MPI Latency Test v7.4
                # Datatype: MPI_CHAR.
                # Size       Avg Latency(us)
                8                       0.31
                65536                   7.10
                """);
        String comparison = InProcess.bench("compare", osu, json, "--ranks", 3, "--format", "csv")
                .exits(0)
                .out();
        assertThat(comparison.lines().filter(line -> line.matches(".*,(barrier|pingpong),library,float,.*,false,.*")))
                .hasSize(3)
                .allSatisfy(line ->
                        assertThat(line).as("a speed ratio and its interval").matches(".*(,[\\d.]+){3},[a-z]*,,"));
    }
}
