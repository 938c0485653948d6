package collbench.bench.results.trace;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a log and a profiler's trace of so many megabytes, made of calls alone, which cost the most to read. */
public final class LargeTraces {
    private LargeTraces() {}

    public static void main(String[] arguments) throws IOException {
        long bytes = Long.parseLong(arguments[1]) << 20;
        String log = Traces.log();
        write(Path.of(arguments[0], "coll.log"), log, log.replaceAll(".*Init COMPLETE\n", ""), "", bytes);
        String profile = Traces.profile().strip();
        int events = profile.indexOf('[') + 1;
        write(
                Path.of(arguments[0], "profile.json"),
                profile.substring(0, events),
                profile.substring(events, profile.length() - 2) + ",",
                "{}]}",
                bytes);
    }

    private static void write(Path file, String head, String body, String tail, long bytes) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(head);
            for (long written = 0; written < bytes; written += body.length()) {
                out.write(body);
            }
            out.write(tail);
        }
    }
}
