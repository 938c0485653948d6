package collbench.bench.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Undoes what Open MPI's mpirun does to the arguments of a program named {@code java}. It takes the first argument that
 * merely contains "cp", such as {@code --report_cputime}, for a class path flag, and extends the one after it.
 */
final class MpirunArguments {
    private MpirunArguments() {}

    static List<String> restore(List<String> arguments, Path workingFolder) {
        List<String> restored = new ArrayList<>(arguments);
        for (int i = 0; i < restored.size(); i++) {
            String[] parts = restored.get(i).split(":", 2);
            if (parts.length == 2 && parts[0].startsWith("/") && isSameFolder(parts[0], workingFolder)) {
                restored.set(i, parts[1].replaceAll(":/[^:]*/(mpi|shmem)\\.jar", ""));
                // With nothing after the supposed flag, mpirun extends a null pointer.
                restored.remove("(null)");
                break;
            }
        }
        return restored;
    }

    private static boolean isSameFolder(String text, Path folder) {
        try {
            return Files.isSameFile(Path.of(text), folder.toAbsolutePath());
        } catch (IOException noSuchFolder) {
            return false;
        }
    }
}
