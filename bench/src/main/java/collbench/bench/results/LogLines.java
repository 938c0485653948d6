package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import collbench.core.Sizes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines of a job's output, without what terminals and web pages add to them. */
public final class LogLines {
    static final int MAX_LINE_BYTES = 16 << 20;

    /** No line of a table is near this long. Only the two ends of a longer one are searched. */
    private static final int SEARCHED_BYTES = 2000;

    /** Colours, characters of no width, and the marks of code and line ends in Markdown and HTML. */
    private static final Pattern NOISE =
            Pattern.compile("\\e\\[[0-9;]*[a-zA-Z]|[\\x00`\\uFEFF\\u200B-\\u200F\\u2060]|\\\\(?=#)");

    private static final Pattern TAG = Pattern.compile("</?(?:br|p|pre|code|div|span|t[dhr])\\b[^<>]*>");
    private static final Pattern SPACE = Pattern.compile("\\h|&nbsp;");

    /**
     * Lines count from 1.
     *
     * @param unfinished the file ends within this line, so its last word may be cut
     */
    public record Line(long number, String text, boolean unfinished) {
        Line with(String other) {
            return new Line(number, other, unfinished);
        }
    }

    private LogLines() {}

    /** {@code BufferedReader} would hold a line of any length, and not tell whether the last one had an end. */
    public static void read(InputStream in, Consumer<Line> consumer) throws IOException {
        byte[] buffer = new byte[1 << 14];
        long number = 1;
        int held = 0;
        boolean afterReturn = false;
        for (int read; (read = in.read(buffer, held, buffer.length - held)) >= 0; ) {
            int start = 0;
            int end = held + read;
            for (int at = lineEnd(buffer, held, end); at < end; at = lineEnd(buffer, start, end)) {
                if (!(afterReturn && at == start && buffer[at] == '\n')) {
                    consumer.accept(new Line(number++, text(buffer, start, at), false));
                }
                afterReturn = buffer[at] == '\r';
                start = at + 1;
            }
            held = end - start;
            if (held > MAX_LINE_BYTES) {
                throw BenchException.badInput(
                        "line " + number + " is longer than the limit of " + Sizes.format(MAX_LINE_BYTES));
            } else if (start > 0) {
                System.arraycopy(buffer, start, buffer, 0, held);
            } else if (held == buffer.length) {
                buffer = Arrays.copyOf(buffer, Math.min(2 * held, MAX_LINE_BYTES + 1));
            }
        }
        consumer.accept(new Line(number, text(buffer, 0, held), true));
    }

    static @Nullable Matcher found(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? matcher : null;
    }

    /** The same, but quick to turn down the many lines that lack {@code cue}, which every match holds. */
    static @Nullable Matcher found(Pattern pattern, String text, String cue) {
        return text.contains(cue) ? found(pattern, text) : null;
    }

    public static String withoutNoise(String text) {
        boolean plain = true;
        for (int at = 0; at < text.length() && plain; at++) {
            char next = text.charAt(at);
            plain = next >= ' ' && next <= '~' && next != '`' && next != '\\' && next != '&';
        }
        String clean = plain
                ? text
                : SPACE.matcher(NOISE.matcher(text).replaceAll(""))
                        .replaceAll(" ")
                        .replace('\u2212', '-');
        boolean html =
                clean.indexOf('<') >= 0 && (clean.contains("</") || clean.contains("<br") || clean.contains("<p"));
        return html ? TAG.matcher(clean).replaceAll(" ") : clean;
    }

    private static int lineEnd(byte[] buffer, int from, int to) {
        int at = from;
        while (at < to && (buffer[at] > '\r' || (buffer[at] != '\n' && buffer[at] != '\r'))) {
            at++;
        }
        return at;
    }

    private static String text(byte[] buffer, int from, int to) {
        int half = SEARCHED_BYTES / 2;
        return to - from <= SEARCHED_BYTES
                ? new String(buffer, from, to - from, UTF_8)
                : new String(buffer, from, half, UTF_8) + " \u2026 " + new String(buffer, to - half, half, UTF_8);
    }
}
