package collbench.bench.engine.watch;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * A benchmark, not a test: stops or kills a random rank at a random moment of many runs, and counts what went wrong.
 * Arguments: the number of runs, and the seed.
 */
public final class InterruptionTrials {
    private static final int RANKS = 2;
    private static final int TIMEOUT_SECONDS = 2;

    private InterruptionTrials() {}

    public static void main(String[] arguments) throws IOException {
        SplittableRandom random = new SplittableRandom(Long.parseLong(arguments[1]));
        Path file = Files.createTempDirectory("collbench").resolve("run.json");
        long startNs = System.nanoTime();
        launch(file).run().exits(0);
        long undisturbedNs = System.nanoTime() - startNs;
        for (int run = 0; run < Integer.parseInt(arguments[0]); run++) {
            String signal = random.nextBoolean() ? "STOP" : "KILL";
            Files.deleteIfExists(file);
            System.out.println(trial(file, signal, random.nextInt(RANKS), random.nextLong(undisturbedNs)));
        }
    }

    private static Launch launch(Path file) {
        return Launch.bench(
                        "all_reduce --backend mpi -e 4M --time-per-point 50ms --transport ucx -T " + TIMEOUT_SECONDS
                                + " --startup-timeout " + TIMEOUT_SECONDS + " --output",
                        file)
                .ranks(RANKS)
                .limit(Duration.ofSeconds(40));
    }

    private static String trial(Path file, String signal, int victim, long delayNs) {
        Running job = launch(file).start();
        List<Long> pids = List.of();
        while (pids.size() < RANKS && job.process().isAlive()) {
            LockSupport.parkNanos(5_000_000);
            pids = job.process().children().map(ProcessHandle::pid).sorted().toList();
        }
        LockSupport.parkNanos(delayNs);
        // Only while it is still ours: the run may be over.
        long pid = pids.get(victim);
        if (job.process().children().anyMatch(child -> child.pid() == pid)) {
            Signals.send(signal, pid);
        }
        long startNs = System.nanoTime();
        Outcome outcome = job.await();
        double seconds = (double) (System.nanoTime() - startNs) / 1e9;
        return String.format(
                Locale.ROOT,
                "%s rank %d at %.2f s: exit %d after %.1f s, %d left, file %s; %s",
                signal,
                victim,
                (double) delayNs / 1e9,
                outcome.exit(),
                seconds,
                Signals.survivors(pids).size(),
                Files.exists(file) ? Outcome.result(file).status().label() : "none",
                outcome.messages());
    }
}
