package collbench.bench.results;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A result file with the arrays of each {@code per_rank} object emptied. They are nearly all of a large job's file, and
 * even to skip them a JSON parser checks every digit, which took most of a check's time.
 */
final class PerRankFilter extends FilterInputStream {
    private static final byte[] START = "\"per_rank\":{".getBytes(US_ASCII);

    /** How much of {@link #START} has gone by, spaces aside. All of it within the object. */
    private int matched;

    private boolean inArray;

    PerRankFilter(InputStream in) {
        super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int kept = 0;
        while (kept == 0 && length > 0) {
            int read = in.read(buffer, offset, length);
            kept = read < 0 ? read : filter(buffer, offset, offset + read) - offset;
        }
        return kept;
    }

    /** Moves what is kept to the front, and returns its end. */
    private int filter(byte[] buffer, int from, int to) {
        int end = from;
        for (int at = from; at < to; at++) {
            at = inArray ? afterNumbers(buffer, at, to) : at;
            if (at == to) {
                break;
            }
            byte next = buffer[at];
            buffer[end++] = next;
            if (matched == START.length) {
                // Line ends stay, so that an error names the right line.
                inArray = next == '[' || (inArray && next == '\n');
                matched = next == '}' ? 0 : matched;
            } else if (next == START[matched]) {
                matched++;
            } else if (next > ' ' || next < 0 || matched < START.length - 2) {
                matched = next == '"' ? 1 : 0;
            }
        }
        return end;
    }

    private static int afterNumbers(byte[] buffer, int from, int to) {
        int at = from;
        while (at < to && buffer[at] != ']' && buffer[at] != '\n') {
            at++;
        }
        return at;
    }
}
