package collbench.bench.engine.watch;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Stops, kills and finds the ranks of a job that a test started. */
final class Signals {
    private Signals() {}

    /** In rank order, from the table's header. */
    static List<Long> pids(String output) {
        return output.lines()
                .filter(line -> line.contains(" Pid "))
                .map(line -> Long.parseLong(line.replaceAll(".* Pid +(\\d+) .*", "$1")))
                .toList();
    }

    static void send(String signal, long pid) {
        try {
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid)
                    .start()
                    .waitFor();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Those that still run after a moment to finish dying. A zombie has no command. */
    static List<Long> survivors(List<Long> pids) {
        Supplier<List<Long>> running = () -> pids.stream()
                .filter(pid -> ProcessHandle.of(pid)
                        .flatMap(process -> process.info().command())
                        .isPresent())
                .toList();
        for (int tries = 0; tries < 50 && !running.get().isEmpty(); tries++) {
            LockSupport.parkNanos(100_000_000);
        }
        return running.get();
    }
}
