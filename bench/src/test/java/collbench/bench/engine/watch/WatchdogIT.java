package collbench.bench.engine.watch;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.ResultJson;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Running;
import collbench.core.host.Libc;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that stalls or fails anywhere ends, says where, and leaves a result. */
class WatchdogIT {
    /** Long enough for a loaded machine to get through its start without a false alarm. */
    private static final String ENDLESS = "all_reduce -b 8 -e 16 -N 0 -n 5 --tail-samples 5 -T 4 --output";

    private static final String SECOND_ROW = "(?m)^ +16 .*\\n";

    @TempDir
    private Path folder;

    @Test
    void aStoppedRankIsNamedAndFinishedRowsAreKept() {
        Outcome outcome = interrupt(3, "STOP", 1).exits(4);
        assertThat(outcome.messages())
                .singleElement()
                .asString()
                .containsPattern("all_reduce at \\d+ B")
                .contains("missing: rank 1 on " + Libc.hostname() + " (");
        assertThat(outcome.out()).contains("Test failure").doesNotContain("Avg bus bandwidth");
        assertThat(result().status()).isEqualTo(Status.TIMEOUT);
        assertThat(result().points()).hasSize(2 * outcome.rows().size());
    }

    @Test
    void aStoppedFirstRankIsNamedByAnotherAndItsFileSaysIncomplete() {
        assertThat(interrupt(2, "STOP", 0).exits(4).messages())
                // mpirun wakes the stopped rank to end it, and it may get as far as saying so.
                .filteredOn(message -> !message.endsWith("the job was ended from outside"))
                .singleElement()
                .asString()
                .contains("missing: rank 0 on ");
        assertThat(result().status()).isEqualTo(Status.INCOMPLETE);
    }

    @Test
    void aTerminatedJobSavesItsRows() {
        Outcome outcome = interrupt(2, "TERM", 0);
        assertThat(outcome.exit()).isNotZero();
        assertThat(result().status()).isEqualTo(Status.INCOMPLETE);
        assertThat(result().points()).hasSizeGreaterThanOrEqualTo(4);
    }

    @Test
    void ranksThatAreAllInTheSameOperationAreNotBlamed() {
        Outcome outcome = faulty("hang 1 1K").exits(4);
        assertThat(outcome.messages())
                .singleElement()
                .asString()
                .contains("timing all_reduce at 1 KiB", "all ranks are in the same operation");
        assertThat(result().points()).hasSize(2);
    }

    @Test
    void aFailureOnOneRankIsToldOnceAndSaved() {
        Outcome outcome = faulty("throw 1 1K").exits(3);
        assertThat(outcome.messages())
                .containsExactly("collbench: rank 1 on " + Libc.hostname() + ": the injected fault");
        assertThat(outcome.out()).contains("Test failure");
        assertThat(result().status()).isEqualTo(Status.ERROR);
        assertThat(result().error()).contains("the injected fault");
    }

    /** A pipe that is read late stands for the file system: a save takes 1.5 s during the run, and 4 s at its end. */
    @ParameterizedTest
    @CsvSource({"hang 1 1K, 4, TIMEOUT", "throw 1 1K, 3, ERROR"})
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aSlowFileSystemGetsTheTimeThatItsEarlierSavesTook(String fault, int exit, Status status) throws Exception {
        Path slow = folder.resolve("slow.json");
        Launch.bench("", slow).program("mkfifo").run().exits(0);
        Running job = faultyLaunch(fault, "-b 1K --output " + slow).start();
        while (!Files.exists(folder.resolve("run.json"))) {
            Thread.sleep(20);
        }
        Thread.sleep(1500);
        assertThat(statusIn(slow)).isEqualTo(Status.INCOMPLETE);

        job.awaitErrors("collbench: (timeout|rank 1)");
        Thread.sleep(4000);

        assertThat(job.process().isAlive()).isTrue();
        assertThat(statusIn(slow)).isEqualTo(status);
        assertThat(job.await().exits(exit).messages()).hasSize(1);
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aSlowFirstSaveIsPartOfTheStartUp() throws Exception {
        Path slow = folder.resolve("slow.json");
        Launch.bench("", slow).program("mkfifo").run().exits(0);
        Running job = Launch.bench("all_reduce -b 8 -e 8 -n 1 --backend threads -T 2 --output "
                        + folder.resolve("run.json") + " --output " + slow)
                .start();
        while (!Files.exists(folder.resolve("run.json"))) {
            Thread.sleep(20);
        }
        Thread.sleep(3000);

        // Later saves then find no pipe to wait for.
        assertThat(statusIn(Files.move(slow, folder.resolve("pipe")))).isEqualTo(Status.INCOMPLETE);
        job.await().exits(0);
        assertThat(result().status()).isEqualTo(Status.OK);
    }

    /** Reads to the end, or the writer would find its pipe broken. */
    private static Status statusIn(Path pipe) throws IOException {
        return ResultJson.mapper()
                .readValue(Files.readString(pipe), RunResult.class)
                .status();
    }

    private Outcome interrupt(int ranks, String signal, int victim) {
        Running job =
                Launch.bench(ENDLESS, folder.resolve("run.json")).ranks(ranks).start();
        List<Long> pids = Signals.pids(job.awaitOutput(SECOND_ROW));
        Signals.send(signal, pids.get(victim));
        Outcome outcome = job.await();
        assertThat(Signals.survivors(pids)).isEmpty();
        return outcome;
    }

    private Outcome faulty(String fault) {
        return faultyLaunch(fault, "-b 512").run();
    }

    private Launch faultyLaunch(String fault, String words) {
        return Launch.bench("all_reduce --backend faulty -e 1K -w 0 -n 5 --tail-samples 5 -T 4 --output "
                        + folder.resolve("run.json") + " " + words)
                .ranks(2)
                .env("FAULT", fault)
                .withTestClasses();
    }

    private RunResult result() {
        return Outcome.result(folder.resolve("run.json"));
    }
}
