package collbench.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.mpi.LibraryFinder.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Layouts of MPIs that the stack matrix cannot install. */
class LibraryFinderTest {
    @TempDir
    Path top;

    @Test
    void theLaunchersLibraryComesBeforeThatOfALoadedModule() throws IOException {
        Path intel = file("intel/lib/release/libmpi.so.12");
        file("module/lib/libmpi.so.12");
        file("module/bin/mpirun");

        assertThat(firstFile(module(), launcher("intel/bin/hydra_pmi_proxy"))).isEqualTo(intel);
    }

    @Test
    void aLauncherNeverGetsALibraryOfTheOtherFamily() throws IOException {
        assertThat(LibraryFinder.candidates(module(), launcher("usr/bin/hydra_pmi_proxy")))
                .contains("libmpich.so.12")
                .allMatch(name -> name.endsWith(".12"));
        assertThat(LibraryFinder.candidates(module(), launcher("usr/bin/orted")))
                .contains("libmpi.so.40")
                .allMatch(name -> name.endsWith(".40"));
    }

    @Test
    void underSrunTheMpirunOnThePathLeadsToItsLibraryThroughLinks() throws IOException {
        Path library = file("real/lib64/libmpi.so.40");
        Files.createSymbolicLink(
                Files.createDirectories(top.resolve("module/bin")).resolve("mpirun"), file("real/bin/orterun"));

        assertThat(firstFile(module(), Optional.empty())).isEqualTo(library);
    }

    @Test
    void underSrunAModuleWithoutMpirunBeatsTheDistribution() throws IOException {
        Path cray = file("cray/lib/libmpi_cray.so.12");
        Map<String, String> environment = Map.of("PATH", "/usr/bin", "LD_LIBRARY_PATH", ":" + cray.getParent());

        assertThat(firstFile(environment, Optional.empty())).isEqualTo(cray);
    }

    private Map<String, String> module() {
        return Map.of("PATH", top + "/module/bin", "LD_LIBRARY_PATH", top + "/module/lib");
    }

    private Optional<MpiLauncher> launcher(String program) throws IOException {
        return Optional.of(new MpiLauncher(file(program), Optional.empty()));
    }

    private Path file(String name) throws IOException {
        Path file = top.toRealPath().resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.createFile(file).toFile().setExecutable(true)).isTrue();
        return file;
    }

    private static Path firstFile(Map<String, String> environment, Optional<MpiLauncher> ancestor) {
        List<String> candidates = LibraryFinder.candidates(environment, ancestor);
        return candidates.stream()
                .map(Path::of)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
    }
}
