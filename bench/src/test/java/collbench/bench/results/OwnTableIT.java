package collbench.bench.results;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log of a job with several tables says no more, read back, than the job did. */
@Tag(Launch.SHARES_THE_MACHINE)
class OwnTableIT {
    private static final String SWEEP =
            "all_reduce,all_gather -t 2 --memory host -b 1K -e 1K -w 0 -n 1 --tail-samples 0 ";

    @TempDir
    Path folder;

    @Test
    void aMissedFloorOfTheFirstTableIsNotLeftToTheLast() throws IOException {
        String log = Launch.bench(SWEEP + "--min-busbw all_reduce:1K=99999")
                .run()
                .exits(1)
                .out();

        assertThat(read(log)).extracting(RunResult::status).containsExactly(Status.ERROR, Status.ERROR);
    }

    @Test
    void aFooterThatFailsLeavesTheOtherTablesSound() throws IOException {
        String log = Launch.bench(SWEEP).run().exits(0).out().replaceFirst("values : 0 OK", "values : 1 FAILED")
                + "# Test failure: wrong data\n";

        assertThat(read(log)).extracting(RunResult::status).containsExactly(Status.WRONG_DATA, Status.OK);
    }

    @Test
    void labelsComeBackWhateverTheyHold() throws IOException {
        Map<String, String> labels = Map.of(
                "rack", "r1",
                "my note", "in-place, a=b # nThread 1 é",
                "peer", "nccl-tests version 2.19.6, all_reduce_perf",
                "other", "# OSU MPI Latency Test v7.4");
        Object[] flags =
                labels.entrySet().stream().map(label -> "--label=" + label).toArray();

        String log = Launch.bench(SWEEP, flags).run().exits(0).out();

        assertThat(read(log)).extracting(RunResult::labels).containsExactly(labels, labels);
    }

    @Test
    void aLogThatWasCutShortHasLostNoSetting() throws IOException {
        Path history = Files.createDirectory(folder.resolve("history"));
        Launch.bench(SWEEP + "--label rack=r1 --output", history.resolve("good.json"))
                .run()
                .exits(0);
        String log = Launch.bench(SWEEP + "--label rack=r1").run().exits(0).out();
        Path cut = Files.writeString(folder.resolve("cut.log"), log.substring(0, log.lastIndexOf("# Out of bounds")));

        assertThat(InProcess.bench("check", cut, "--history", history).exits(1).out())
                .contains("the log ends before")
                .doesNotContain("(unset)");
    }

    private List<RunResult> read(String log) throws IOException {
        return ResultFiles.read(Files.writeString(folder.resolve("job.log"), log), Hints.NONE);
    }
}
