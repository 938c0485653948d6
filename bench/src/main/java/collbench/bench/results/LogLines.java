package collbench.bench.results;

import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The lines of a job's output, without what launchers, log collectors and terminals add to them. */
final class LogLines {
    /** No line of a table is near this long; the rest of a longer one is dropped, so that any file fits in memory. */
    private static final int MAX_LINE_CHARS = 2000;

    private static final int MAX_PREFIX_CHARS = 200;

    /** Colours, a byte-order mark, and Open MPI's tags, which also land in the middle of a line. */
    private static final Pattern NOISE =
            Pattern.compile("\\e\\[[0-9;]*[a-zA-Z]|\uFEFF|\\x00|\\[[\\w@.-]+,\\d+\\]<std(?:out|err)>:");

    private static final Pattern TABLE_HEADING = Pattern.compile("#\\s*(?:size\\s+count\\s|Size\\s|OSU\\s)");

    record Line(long number, String text) {}

    private final Consumer<Line> consumer;
    private Pattern prefix = Pattern.compile("");
    private long number;

    private LogLines(Consumer<Line> consumer) {
        this.consumer = consumer;
    }

    static void read(Reader reader, Consumer<Line> consumer) throws IOException {
        LogLines lines = new LogLines(consumer);
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[1 << 14];
        long total = 0;
        char previous = 0;
        for (int length = reader.read(buffer); length >= 0; length = reader.read(buffer)) {
            total += length;
            ResultFiles.checkSize(total); // A pipe does not say its size beforehand.
            for (int i = 0; i < length; i++) {
                char next = buffer[i];
                if (next == '\r' || (next == '\n' && previous != '\r')) {
                    lines.emit(line);
                } else if (next != '\n' && line.length() < MAX_LINE_CHARS) {
                    line.append(next);
                }
                previous = next;
            }
        }
        lines.emit(line);
    }

    static @Nullable Matcher found(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? matcher : null;
    }

    private void emit(StringBuilder line) {
        String text = NOISE.matcher(line).replaceAll("").replace('\u00A0', ' ');
        line.setLength(0);
        Matcher heading = TABLE_HEADING.matcher(text);
        if (heading.find() && heading.start() <= MAX_PREFIX_CHARS) {
            prefix = shapeOf(text.substring(0, heading.start()).strip());
        }
        text = text.strip();
        Matcher start = prefix.matcher(text);
        consumer.accept(new Line(
                ++number, start.lookingAt() ? text.substring(start.end()).strip() : text));
    }

    /** Whatever stands before a table's heading stands before its rows too, with other digits: a rank, or a time. */
    private static Pattern shapeOf(String prefix) {
        return Pattern.compile(Pattern.compile("(\\d+)|(\\s+)|[^\\d\\s]+")
                .matcher(prefix)
                .results()
                .map(part -> part.group(1) != null
                        ? "\\s*+\\d++"
                        : part.group(2) != null ? "\\s*+" : Pattern.quote(part.group()))
                .collect(Collectors.joining()));
    }
}
