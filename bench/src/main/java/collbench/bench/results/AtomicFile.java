package collbench.bench.results;

import collbench.core.BenchException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Writes a file so that a reader sees the old contents or the new, never a part. A symbolic link stays, and its target
 * is replaced. Every failure is a {@link BenchException} that names the path and the cause.
 */
public final class AtomicFile {
    /** Produces a file's bytes. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    /** Tries what {@link #write} needs, and leaves nothing behind. */
    public static void checkWritable(Path path) {
        try {
            if (!isStream(path)) {
                Files.delete(createTemporary(target(path)));
            }
        } catch (IOException e) {
            throw cannotWrite(path, e);
        }
    }

    public static void write(Path path, Content content) {
        try {
            if (isStream(path)) {
                writeDirectly(path, content);
            } else {
                replace(target(path), content);
            }
        } catch (IOException e) {
            // The arguments were checked before, so this is the machine's fault.
            throw BenchException.badEnvironment(cannotWrite(path, e).getMessage());
        }
    }

    private static void replace(Path target, Content content) throws IOException {
        // First in memory: a process that is killed while the temporary file exists leaves it behind.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        content.writeTo(bytes);
        Path temporary = createTemporary(target);
        try {
            // Before the bytes, which may be private.
            if (Files.exists(target)) {
                Set<PosixFilePermission> mode = Files.getPosixFilePermissions(target);
                if (!mode.equals(Files.getPosixFilePermissions(temporary))) {
                    Files.setPosixFilePermissions(temporary, mode);
                }
            }
            writeDirectly(temporary, bytes::writeTo);
            // Without this, a node that crashes can leave the new name on an empty file.
            try (FileChannel written = FileChannel.open(temporary, StandardOpenOption.WRITE)) {
                written.force(false);
            }
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static void writeDirectly(Path path, Content content) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path))) {
            content.writeTo(out);
        }
    }

    /** A pipe or a device must be written into, since a rename would put a file in its place. */
    private static boolean isStream(Path path) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class).isOther();
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Follows links, also to a file that is not there yet. A loop of links has already failed {@link #isStream}. */
    private static Path target(Path path) throws IOException {
        Path target = path.toAbsolutePath();
        while (Files.isSymbolicLink(target)) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        if (Files.isDirectory(target)) {
            throw new IOException("it is a directory");
        }
        if (Files.exists(target) && !Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString());
        }
        return target;
    }

    /** {@code Files.createTempFile} would make the result private to its owner, whatever the umask. */
    private static Path createTemporary(Path target) throws IOException {
        String name =
                ".collbench-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
        try {
            return Files.createFile(target.resolveSibling(name));
        } catch (NoSuchFileException e) {
            throw new IOException("the folder " + target.getParent() + " does not exist", e);
        }
    }

    static BenchException cannotWrite(Path path, IOException cause) {
        String reason = switch (cause) {
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException system when system.getReason() != null -> system.getReason();
            default -> cause.getMessage();
        };
        return BenchException.badInput("cannot write " + path + ": " + reason);
    }
}
