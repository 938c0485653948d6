package collbench.mpi;

import static collbench.core.host.DynamicLoader.folders;
import static collbench.core.host.DynamicLoader.resolved;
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
    private static final List<String> OF_OPEN_MPI = List.of("libmpi.so.40");
    private static final List<String> OF_MPICH = List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12");
    private static final List<String> OF_ANY = Stream.of(OF_OPEN_MPI, OF_MPICH, List.of("libmpi.so"))
            .flatMap(List::stream)
            .toList();

    private static final Set<String> OPEN_MPI_LAUNCHERS = Set.of("orterun", "orted", "prterun", "prte", "prted");
    private static final Set<String> MPICH_LAUNCHERS = Set.of("mpiexec.hydra", "hydra_pmi_proxy", "mpiexec.gforker");

    /** A program that starts ranks, with its links resolved. */
    record MpiLauncher(Path program, Optional<Path> runtimeLibrary) {}

    private LibraryFinder() {}

    /** What to hand to {@code dlopen}, the best first: paths, and last the bare names for the loader's own search. */
    static List<String> candidates(Map<String, String> environment) {
        return candidates(environment, ancestor());
    }

    static List<String> candidates(Map<String, String> environment, Optional<MpiLauncher> ancestor) {
        List<Path> folders = new ArrayList<>(folders(environment, "OMPI_LIBDIR_LOC"));
        ancestor.ifPresent(launcher -> folders.addAll(libraryFolders(launcher)));
        // Under srun no ancestor is MPI's, and the loaded module or environment shows in the two search paths.
        Optional<MpiLauncher> onPath = folders(environment, "PATH").stream()
                .map(folder -> folder.resolve("mpirun"))
                .filter(Files::isExecutable)
                .findFirst()
                .map(mpirun -> new MpiLauncher(resolved(mpirun), Optional.empty()));
        // The distribution's own MPI is on every PATH, so it says less than a module that has no mpirun, as Cray's.
        boolean distributions = onPath.filter(launcher -> launcher.program().startsWith("/usr/bin"))
                .isPresent();
        if (!distributions) {
            onPath.ifPresent(launcher -> folders.addAll(libraryFolders(launcher)));
        }
        folders.addAll(folders(environment, "LD_LIBRARY_PATH"));
        // Cray's modules leave LD_LIBRARY_PATH alone.
        folders(environment, "CRAY_MPICH_DIR").forEach(prefix -> folders.add(prefix.resolve("lib")));

        List<String> names = ancestor.map(LibraryFinder::libraryNames).orElse(OF_ANY);
        List<String> bareNames =
                ancestor.or(() -> onPath).map(LibraryFinder::libraryNames).orElse(OF_ANY);
        Stream<String> paths = folders.stream()
                .flatMap(folder ->
                        names.stream().map(name -> folder.resolve(name).toString()));
        return Stream.concat(paths, bareNames.stream()).distinct().toList();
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

    private static Optional<MpiLauncher> ancestor() {
        return Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        process -> process.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .flatMap(process -> process.info().command().filter(LibraryFinder::isLauncher).stream()
                        // Open MPI's launcher has its run-time library loaded, wherever the installation keeps it.
                        .map(program -> new MpiLauncher(
                                Path.of(program), mappedFile(Long.toString(process.pid()), "/libopen-pal"))))
                .findFirst();
    }

    private static boolean isLauncher(String program) {
        String name = new File(program).getName();
        return OPEN_MPI_LAUNCHERS.contains(name) || MPICH_LAUNCHERS.contains(name) || name.matches("mpirun|mpiexec");
    }

    private static List<String> libraryNames(MpiLauncher launcher) {
        String name = launcher.program().toFile().getName();
        if (MPICH_LAUNCHERS.contains(name)) {
            return OF_MPICH;
        }
        return OPEN_MPI_LAUNCHERS.contains(name) ? OF_OPEN_MPI : OF_ANY;
    }

    private static List<Path> libraryFolders(MpiLauncher launcher) {
        Path bin = requireNonNull(launcher.program().getParent());
        // lib/release is Intel's.
        return Stream.concat(
                        launcher.runtimeLibrary().map(Path::getParent).stream(),
                        Stream.of("lib/release", "lib", "lib64").map(bin::resolveSibling))
                .toList();
    }
}
