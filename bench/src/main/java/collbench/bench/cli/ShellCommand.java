package collbench.bench.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command line of the user's, run by {@code sh} with its two streams kept in files. */
record ShellCommand(String text) {
    /** What mpirun and srun get to end their ranks. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** The exit status; empty if it was ended for running past the limit. */
    OptionalInt run(Path out, Path err, Duration limit) throws IOException, InterruptedException {
        Process shell = new ProcessBuilder("/bin/sh", "-c", text)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        Thread onSignal = new Thread(() -> end(shell));
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            return shell.waitFor(limit) ? OptionalInt.of(shell.exitValue()) : OptionalInt.empty();
        } finally {
            end(shell);
            try {
                Runtime.getRuntime().removeShutdownHook(onSignal);
            } catch (IllegalStateException exiting) {
                // No further launch may start, and the JVM ends as soon as the hook has.
                Thread.currentThread().join();
            }
        }
    }

    /** A rank that was left running would slow every later launch. */
    private static void end(Process shell) {
        List<ProcessHandle> all =
                Stream.concat(Stream.of(shell.toHandle()), shell.descendants()).toList();
        all.forEach(ProcessHandle::destroy);
        CompletableFuture.allOf(all.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, GRACE.toSeconds(), TimeUnit.SECONDS)
                .join();
        all.forEach(ProcessHandle::destroyForcibly);
    }
}
