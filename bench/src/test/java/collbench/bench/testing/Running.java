package collbench.bench.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A launch that has not been waited for. */
public record Running(Process process, Path out, Path err, Duration limit) {
    /** Waits until standard output holds something that matches, and returns the output so far. */
    public String awaitOutput(String regex) {
        return await(out, regex);
    }

    /** The same for standard error. */
    public String awaitErrors(String regex) {
        return await(err, regex);
    }

    private String await(Path stream, String regex) {
        long deadlineNs = System.nanoTime() + limit.toNanos();
        while (true) {
            boolean alive = process.isAlive();
            String text = read(stream);
            if (java.util.regex.Pattern.compile(regex).matcher(text).find()) {
                return text;
            }
            if (!alive || System.nanoTime() - deadlineNs > 0) {
                kill();
                throw new AssertionError("no output like " + regex + ":\n" + text + read(err));
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    public Outcome await() {
        try {
            if (!process.waitFor(limit)) {
                kill();
                throw new AssertionError("still running after " + limit + ":\n" + read(out) + read(err));
            }
            Outcome outcome = new Outcome(process.exitValue(), read(out), read(err));
            Files.delete(out);
            Files.delete(err);
            return outcome;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
