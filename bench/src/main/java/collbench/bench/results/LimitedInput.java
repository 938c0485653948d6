package collbench.bench.results;

import collbench.core.BenchException;
import collbench.core.Sizes;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPInputStream;

/** The content of a file, a pipe or standard input, after gzip. It refuses to be read past its limits. */
public final class LimitedInput extends InputStream {
    static final long MAX_BYTES = 1L << 30;
    private static final int BUFFER_BYTES = 1 << 15;

    private final InputStream in;
    private final long maxBytes;
    private long position;
    private long limit;
    private String refusal = "";

    private LimitedInput(InputStream in, long maxBytes) {
        this.in = in;
        this.maxBytes = maxBytes;
        this.limit = maxBytes;
    }

    static InputStream open(Path file) throws IOException {
        return open(file, MAX_BYTES);
    }

    public static InputStream open(Path file, long maxBytes) throws IOException {
        if (file.equals(ResultFiles.STANDARD_INPUT)) {
            return new FilterInputStream(System.in) {
                @Override
                public void close() {} // It is the process's.
            };
        }
        if (Files.isDirectory(file)) {
            throw BenchException.badInput("it is a folder, not a file");
        }
        if (Files.size(file) > maxBytes) {
            throw BenchException.badInput(tooLarge(maxBytes));
        }
        return Files.newInputStream(file);
    }

    static LimitedInput of(InputStream source) throws IOException {
        return of(source, MAX_BYTES, UnaryOperator.identity());
    }

    /**
     * With a limit of its own.
     *
     * @param unzipped sees what comes out of gzip before any buffer does
     */
    public static LimitedInput of(InputStream source, long maxBytes, UnaryOperator<InputStream> unzipped)
            throws IOException {
        InputStream in = new BufferedInputStream(source);
        in.mark(2);
        boolean gzipped = (in.read() | (in.read() << 8)) == GZIPInputStream.GZIP_MAGIC;
        in.reset();
        return new LimitedInput(
                gzipped ? new BufferedInputStream(unzipped.apply(new GZIPInputStream(in, BUFFER_BYTES))) : in,
                maxBytes);
    }

    /** The first bytes, which will be read again. */
    public byte[] peek(int length) throws IOException {
        in.mark(length);
        byte[] head = in.readNBytes(length);
        in.reset();
        return head;
    }

    /** Until {@link #allowAll}, reading more than {@code bytes} from here on is refused with these words. */
    public void allow(long bytes, String refusal) {
        allowAll();
        if (position + bytes < maxBytes) {
            this.limit = position + bytes;
            this.refusal = refusal;
        }
    }

    public void allowAll() {
        limit = maxBytes;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int read = in.read(buffer, offset, length);
        position += Math.max(0, read);
        if (position > limit) {
            throw BenchException.badInput(limit == maxBytes ? tooLarge(maxBytes) : refusal);
        }
        return read;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private static String tooLarge(long maxBytes) {
        return "larger than the limit of " + Sizes.format(maxBytes);
    }
}
