package collbench.bench.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.core.BenchException;
import collbench.core.ExitStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
    @TempDir
    Path folder;

    @Test
    void checkingLeavesNothingBehind() {
        AtomicFile.checkWritable(folder.resolve("run.json"));

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aPathThatCannotBeWrittenIsNamedWithItsCause() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        Path loop = Files.createSymbolicLink(folder.resolve("loop.json"), Path.of("loop.json"));
        Map.of(
                        folder.resolve("missing/run.json"),
                        "missing does not exist",
                        folder,
                        "it is a directory",
                        file.resolve("run.json"),
                        "Not a directory",
                        folder.resolve("x".repeat(300)),
                        "File name too long",
                        loop,
                        "symbolic links")
                .forEach((path, cause) -> assertThatThrownBy(() -> AtomicFile.checkWritable(path))
                        .isInstanceOfSatisfying(
                                BenchException.class,
                                e -> assertThat(e.status()).isEqualTo(ExitStatus.BAD_INPUT))
                        .hasMessageContainingAll(path.toString(), cause));
    }

    @Test
    void aFailedWriteKeepsTheOldContents() throws IOException {
        Path file = Files.writeString(folder.resolve("run.json"), "old");

        assertThatThrownBy(() -> AtomicFile.write(file, out -> {
                    out.write(new byte[100_000]);
                    throw new IOException("No space left on device");
                }))
                .hasMessage("cannot write " + file + ": No space left on device");
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("run.json");
    }

    /** Making a large result takes far longer than writing it, and a killed process removes nothing. */
    @Test
    void noTemporaryFileExistsWhileTheContentsAreMade() {
        AtomicFile.write(folder.resolve("run.json"), out -> {
            out.write(new byte[100_000]);
            assertThat(folder).isEmptyDirectory();
        });

        assertThat(folder.resolve("run.json")).hasSize(100_000);
    }

    @Test
    void theFileHasThePermissionsOfAnyOther() throws IOException {
        AtomicFile.write(folder.resolve("run.json"), out -> out.write('x'));

        assertThat(Files.getPosixFilePermissions(folder.resolve("run.json")))
                .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("other"))));
    }

    @Test
    void aLinkStaysAndItsTargetIsWritten() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("latest.json"), Path.of("run.json"));
        AtomicFile.write(link, out -> out.write('1'));
        AtomicFile.write(link, out -> out.write('2'));

        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("run.json")).hasContent("2");
    }

    @Test
    void aReplacedFileKeepsItsMode() throws IOException {
        Path file = Files.writeString(folder.resolve("private.json"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

        AtomicFile.write(file, out -> out.write('x'));

        assertThat(file).hasContent("x");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }
}
