package collbench.core.gpu;

import collbench.core.BenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Loads native code that travels in the jar, in a way that many ranks and users can do at once. */
public final class Unpacking {
    /** Writes a library into the folder and loads it. */
    public interface Loader {
        void load(Path folder) throws IOException;
    }

    private Unpacking() {}

    /** The folder is gone afterwards, so not even a crash leaves it behind; a loaded library does not need its file. */
    public static void inPrivateFolder(String what, Loader loader) {
        try {
            Path folder = Files.createTempDirectory("collbench");
            try {
                loader.load(folder);
            } finally {
                try (Stream<Path> files = Files.list(folder)) {
                    for (Path file : files.toList()) {
                        Files.delete(file);
                    }
                }
                Files.delete(folder);
            }
        } catch (IOException | UnsatisfiedLinkError e) {
            // JCuda's message holds whole stack traces, and the last exception among them is the cause.
            String cause = e.toString()
                    .lines()
                    .filter(line -> line.startsWith("java."))
                    .reduce("", (_, later) -> later);
            throw BenchException.badEnvironment("cannot load " + what + " for " + System.getProperty("os.arch")
                    + " by way of " + System.getProperty("java.io.tmpdir")
                    + " (-Djava.io.tmpdir names another folder): "
                    + cause);
        }
    }
}
