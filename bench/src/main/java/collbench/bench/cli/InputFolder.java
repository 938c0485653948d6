package collbench.bench.cli;

import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder that was given as input. Nothing in it but hidden files is left out without a word. */
final class InputFolder {
    private record Content(
            Path file, List<RunResult> runs, @Nullable String problem) {}

    private InputFolder() {}

    /**
     * Hands each file's runs to {@code reader}, in the order of the names. A file that is no result, or that the reader
     * refuses, goes to {@code skipped} with the reason.
     */
    static void read(
            Path folder, InputOptions input, BiConsumer<Path, List<RunResult>> reader, Consumer<String> skipped) {
        Hints hints = input.hints();
        List<Content> contents = entries(folder).parallelStream()
                .map(file -> content(file, hints))
                .toList();
        boolean found = false;
        for (Content content : contents) {
            try {
                if (content.problem != null) {
                    throw BenchException.badInput(content.problem);
                }
                input.passOnWarnings(content.file, content.runs);
                reader.accept(content.file, content.runs);
                found = true;
            } catch (BenchException refused) {
                skipped.accept("skipped " + refused.getMessage());
            }
        }
        Flags.refuseIf(!found, folder + ": the folder holds no result");
    }

    private static List<Path> entries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !entry.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw BenchException.badInput(folder + ": " + ResultFiles.reason(e));
        }
    }

    private static Content content(Path file, Hints hints) {
        try {
            Flags.refuseIf(Files.isDirectory(file), file + ": subfolders are not read");
            // Opening a pipe would wait for ever.
            Flags.refuseIf(!Files.isRegularFile(file), file + ": it is not a file");
            return new Content(file, ResultFiles.read(file, hints), null);
        } catch (BenchException unreadable) {
            return new Content(file, List.of(), unreadable.getMessage());
        }
    }
}
