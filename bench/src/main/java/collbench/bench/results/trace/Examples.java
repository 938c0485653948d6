package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.core.BenchException;
import collbench.core.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The workloads in the jar. A user writes one's name in place of a file's. */
public final class Examples {
    private static final String PREFIX = "example:";

    public static final List<String> NAMES = List.of(
            PREFIX + "data-parallel",
            PREFIX + "sharded-data-parallel",
            PREFIX + "tensor-parallel",
            PREFIX + "mixture-of-experts");

    private Examples() {}

    /** How an example's rows follow from its model; no lines for any other file. */
    public static List<String> arithmetic(Path path) {
        if (!isExample(path)) {
            return List.of();
        }
        try (InputStream in = open(path)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("# "))
                    .map(line -> line.substring(2))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isExample(Path path) {
        return path.toString().startsWith(PREFIX) && !Files.exists(path);
    }

    static InputStream open(Path path) {
        String name = path.toString();
        if (!NAMES.contains(name)) {
            throw BenchException.badInput(
                    "no such example; choose from " + String.join(", ", NAMES) + Spelling.hint(name, NAMES));
        }
        return requireNonNull(Examples.class.getResourceAsStream(name.substring(PREFIX.length()) + ".csv"));
    }
}
