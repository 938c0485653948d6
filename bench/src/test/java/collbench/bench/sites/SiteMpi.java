package collbench.bench.sites;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The MPIs that {@code scripts/setup --tests} installs. */
public enum SiteMpi {
    DISTRIBUTION("/usr"),
    OPEN_MPI_3("../.deps/openmpi-3.1"),
    OPEN_MPI_5("../.deps/openmpi-5.0"),
    MPICH("../.deps/mpich");

    private final String prefix;

    SiteMpi(String prefix) {
        this.prefix = prefix;
    }

    /** One that is missing skips its test, except in CI. */
    public Path prefix() {
        assumeTrue(
                "true".equals(System.getenv("CI")) || Files.exists(Path.of(prefix, "bin/mpirun")),
                "no MPI is installed in " + prefix);
        try {
            return Path.of(prefix).toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
