package collbench.core.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * A file of kernels for both vendors: the resource {@code NAME.cu} of this package. To add one, write it, give it a
 * constant here, and run {@code scripts/generate-ptx}.
 */
public enum KernelFile {
    DIRECT("direct"),
    PATTERN("pattern"),
    REDUCE("reduce"),
    FLUSH("flush");

    private final String baseName;

    KernelFile(String baseName) {
        this.baseName = baseName;
    }

    public String baseName() {
        return baseName;
    }

    /** All that a compiler needs. */
    public String source() {
        return text(KernelFile.class, "prelude.h") + text(KernelFile.class, baseName + ".cu");
    }

    /** What was compiled from it beforehand, and lies in the package of {@code neighbour}. */
    public String compiled(Class<?> neighbour, String ending) {
        return text(neighbour, baseName + ending);
    }

    private static String text(Class<?> neighbour, String name) {
        try (InputStream resource = requireNonNull(neighbour.getResourceAsStream(name), name)) {
            return new String(resource.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
