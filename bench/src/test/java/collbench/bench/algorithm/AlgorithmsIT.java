package collbench.bench.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our own algorithms between real processes. */
class AlgorithmsIT {
    @Test
    void directSurvivesALongRunWithChangingDataAndRandomDelays() {
        Outcome outcome = Launch.bench("15000 --transport ucx")
                .ranks(3)
                .main(DirectStress.class)
                .run()
                .exits(0);

        assertThat(outcome.out()).contains(DirectStress.PASSED, "on one node", "on two nodes");
    }

    @Test
    void aRunOfSeveralAlgorithmsMarksSharedBuffersAndEndsWithTheComparison(@TempDir Path folder) {
        Path json = folder.resolve("run.json");

        Outcome outcome = Launch.bench(
                        "all_reduce --algorithm library,ring,direct -b 8 -e 8K -f 1024 -n 5 --tail-samples 0 --output",
                        json)
                .ranks(2)
                .run()
                .exits(0);

        assertThat(outcome.out())
                .containsPattern("# +8192 +float +sum +in place +[\\d.]+ +ring( +[\\d.]+){4}\n")
                .contains("8 B to 8 KiB: shared buffers", "# * shared buffers");
        assertThat(Outcome.result(json).points())
                .hasSize(12)
                .allMatch(point -> Long.valueOf(0).equals(point.wrong()))
                .allMatch(point -> point.algorithm().equals("direct") == "shared buffers".equals(point.note()));
    }

    @Test
    void sharedBuffersHaveNoNameThatACrashCouldLeaveBehind() throws IOException {
        Running running = Launch.bench("all_reduce --backend threads -t 2 --algorithm direct -b 8 -e 8 -N 0")
                .start();
        running.awaitOutput("Using devices");
        List<ProcessHandle> processes = Stream.concat(
                        running.process().descendants(),
                        Stream.of(running.process().toHandle()))
                .toList();
        List<String> mappings = new ArrayList<>();
        for (ProcessHandle process : processes) {
            mappings.addAll(Files.readAllLines(Path.of("/proc/" + process.pid() + "/maps")));
        }

        processes.forEach(ProcessHandle::destroyForcibly);

        assertThat(running.await().exit()).isNotZero();
        assertThat(mappings)
                .anyMatch(line -> line.contains("/memfd:collbench"))
                .noneMatch(line -> line.contains("/dev/shm"));
    }
}
