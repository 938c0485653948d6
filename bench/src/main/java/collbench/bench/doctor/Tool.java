package collbench.bench.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program with which a library describes itself, such as {@code ompi_info}. */
record Tool(Path program) {
    private static final int TIMEOUT_SECONDS = 30;
    /** A library lies in PREFIX/lib, or in a folder below that. */
    private static final int MOST_LEVELS_TO_PREFIX = 3;

    /** The program of the installation that the first of these folders belongs to, among those that have it. */
    static Optional<Tool> near(Stream<Path> folders, String name) {
        return folders.flatMap(folder -> Stream.iterate(folder, above -> above != null, Path::getParent)
                        .limit(MOST_LEVELS_TO_PREFIX))
                .filter(prefix -> prefix.getNameCount() > 0)
                .map(prefix -> prefix.resolve("bin", name))
                .filter(Files::isExecutable)
                .findFirst()
                .map(Tool::new);
    }

    /** What it prints; nothing if it fails. It sees no setting but where its modules are, since one bad value cuts its list short. */
    List<String> run(Map<String, String> environment, String... arguments) {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(environment);
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(OMPI|PMIX|UCX|UCC)_.*")
                        && !name.matches(".*(MODULE_DIR|component_path|INSTALL_PREFIX)"));
        try {
            Process process = builder.start();
            CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(process::destroyForcibly);
            List<String> lines = process.inputReader(ISO_8859_1).lines().toList();
            return process.onExit().join().exitValue() == 0 ? lines : List.of();
        } catch (IOException cannotRun) {
            return List.of();
        }
    }
}
