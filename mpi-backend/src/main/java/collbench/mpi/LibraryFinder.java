package collbench.mpi;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the MPI library that belongs to the launcher. Another one may load, and then hang or make each process a world
 * of its own.
 */
final class LibraryFinder {
    private static final List<String> NAMES = List.of("libmpi.so.40", "libmpi.so");
    private static final Set<String> LAUNCHERS = Set.of("mpirun", "mpiexec", "orterun", "orted", "prterun", "prted");

    private LibraryFinder() {}

    /** What to hand to {@code dlopen}, the best first: paths, and last the bare names for the loader's own search. */
    static List<String> candidates(Map<String, String> environment) {
        List<Path> folders = new ArrayList<>();
        Optional.ofNullable(environment.get("OMPI_LIBDIR_LOC")).map(Path::of).ifPresent(folders::add);
        for (ProcessHandle launcher : launchers()) {
            // The launcher has its own MPI's run-time library loaded, wherever the installation keeps it.
            mappedFile(Long.toString(launcher.pid()), "/libopen-pal")
                    .map(Path::getParent)
                    .ifPresent(folders::add);
            launcher.info().command().map(Path::of).ifPresent(program -> folders.addAll(libraryFolders(program)));
        }
        // Under srun no ancestor is MPI's, and the loaded module or environment shows in the PATH.
        for (String folder : environment.getOrDefault("PATH", "").split(":", -1)) {
            if (Files.isExecutable(Path.of(folder, "mpirun"))) {
                folders.addAll(libraryFolders(Path.of(folder, "mpirun").toAbsolutePath()));
                break;
            }
        }
        Stream<String> paths = folders.stream()
                .flatMap(folder ->
                        NAMES.stream().map(name -> folder.resolve(name).toString()));
        return Stream.concat(paths, NAMES.stream()).distinct().toList();
    }

    /** A file that a process ({@code self}, or a pid) has mapped and whose path contains {@code part}. */
    static Optional<Path> mappedFile(String process, String part) {
        try (Stream<String> lines = Files.lines(Path.of("/proc", process, "maps"))) {
            return lines.filter(line -> line.contains(part))
                    .map(line -> Path.of(line.substring(line.indexOf('/'))))
                    .findFirst();
        } catch (IOException | UncheckedIOException anotherUsersProcess) {
            return Optional.empty();
        }
    }

    private static List<ProcessHandle> launchers() {
        return Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        process -> process.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(process ->
                        LAUNCHERS.contains(new File(process.info().command().orElse("")).getName()))
                .limit(1)
                .toList();
    }

    private static List<Path> libraryFolders(Path program) {
        Path bin = requireNonNull(program.getParent());
        return List.of(bin.resolveSibling("lib"), bin.resolveSibling("lib64"));
    }
}
