package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.engine.RunListener;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says what was running when a library crashed the job. A process with a segmentation fault runs no more Java, so the words
 * lie in a mapped file, and a shell prints them when its pipe from this process closes. Until then the shell sleeps.
 */
final class CrashWitness implements RunListener {
    private static final int MOST_BYTES = 1024;
    private static final String SCRIPT = """
            trap '' HUP INT TERM; exec 3<"$1"; rm -f "$1"; read -r _
            read -r words <&3; [ -z "$words" ] || printf 'collbench: %s\\n' "$words" >&2""";

    private final PrintWriter err;
    private ByteBuffer note = ByteBuffer.allocate(MOST_BYTES);
    private Optional<String> words = Optional.empty();
    private boolean over;

    @SuppressWarnings("UnusedVariable") // Collected, it would close the pipe.
    private @Nullable Process shell;

    CrashWitness(PrintWriter err) {
        this.err = err;
    }

    @Override
    public synchronized void started(Supplier<RunResult> soFar) {
        try {
            Path file = Files.createTempFile("collbench", ".note");
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                note = channel.map(FileChannel.MapMode.READ_WRITE, 0, MOST_BYTES)
                        .put(0, (byte) '\n');
            }
            shell = new ProcessBuilder("/bin/sh", "-c", SCRIPT, "collbench", file.toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            err.println(
                    "collbench: warning: a crash of the first rank would not name its candidate: " + e.getMessage());
        }
    }

    /** What to say if the job ends now. */
    synchronized void expect(Optional<String> lastWords) {
        if (!over) {
            words = lastWords;
            byte[] bytes = lastWords.orElse("").getBytes(UTF_8);
            note.clear().put(bytes, 0, Math.min(bytes.length, MOST_BYTES - 1)).put((byte) '\n');
        }
    }

    /** When another rank crashes, the launcher ends this one. Any other failure has named the candidate itself. */
    @Override
    public synchronized void finished(RunResult result) {
        if (result.status() == Status.INCOMPLETE) {
            words.ifPresent(text -> err.println("collbench: " + text + "; ignore this if you stopped the job"));
        }
        expect(Optional.empty());
        over = true;
    }
}
