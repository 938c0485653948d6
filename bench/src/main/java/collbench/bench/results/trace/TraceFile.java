package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.results.LimitedInput;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;

/** An open file, and what its first bytes say it is. The name never decides. */
final class TraceFile {
    static final long MAX_BYTES = 1L << 40;
    static final String CUT_SHORT = "it is cut short; the calls up to there were read";

    private static final int HEAD_BYTES = 1 << 16;
    private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*+(?:\\[\\s*+)?\\{\\s*+[\"}]");

    private final LimitedInput in;
    private final byte[] head;
    private final String text;
    private boolean gzipCutShort;

    TraceFile(InputStream source) throws IOException {
        in = LimitedInput.of(source, MAX_BYTES, this::untilCut);
        head = in.peek(HEAD_BYTES);
        text = new String(head, UTF_8);
    }

    LimitedInput in() {
        return in;
    }

    boolean isEmpty() {
        return head.length < HEAD_BYTES && text.isBlank();
    }

    boolean isPickle() {
        return Pickle.starts(head);
    }

    /** A job's output can start with a line of JSON, and Docker wraps every line in it. */
    boolean isJson() {
        return JSON_START.matcher(text).lookingAt() && (!hasLogLines() || text.contains("\"traceEvents\""));
    }

    Optional<Character> csvSeparator() {
        return hasLogLines() ? Optional.empty() : WorkloadHeader.separator(text);
    }

    /** Why a file that was meant as a workload CSV has no separator. */
    Optional<String> headerFault() {
        return hasLogLines() ? Optional.empty() : WorkloadHeader.fault(text);
    }

    /** Known once the file has been read to its end. */
    boolean gzipCutShort() {
        return gzipCutShort;
    }

    private boolean hasLogLines() {
        return text.contains(CollLog.MARK);
    }

    private InputStream untilCut(InputStream unzipped) {
        return new FilterInputStream(unzipped) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                try {
                    return super.read(buffer, offset, length);
                } catch (EOFException cut) {
                    gzipCutShort = true;
                    return -1;
                }
            }
        };
    }
}
