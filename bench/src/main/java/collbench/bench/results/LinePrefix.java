package collbench.bench.results;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a launcher or a log collector puts before every line. Whatever stands before a table's heading stands before its
 * rows too, with other words and digits: a host, a rank or a time.
 */
final class LinePrefix {
    private static final int MAX_CHARS = 200;

    /** A name, an address or clush's {@code node[1-3]}; not a log level, nor a time such as {@code 58.1s}. */
    private static final String HOST = "(?!(?i:info|debug|warn|warning|error|out|stdout|stderr):)"
            + "(?:[A-Za-z][\\w.,@\\[\\]-]*+|\\d++(?:\\.\\d++){3}|\\d++[a-z-][a-z\\d-]{2,}+)";

    private static final Pattern PART = Pattern.compile("(?<![^ \\]])(?:(?<host>" + HOST + ")|(?<task>\\d{1,6})):(?= )"
            + "|(?<rank>\\[\\d{1,6}\\])|(?<number>\\d[\\w.]*+)|(?<word>[A-Za-z][\\w.-]*+)|\\S");

    /** The lines that open a run or a table, with the {@code #} that a web page takes for a heading's mark. */
    private static final Pattern OPENING = Pattern.compile(
            "(?:#++ *+)?(?:nThread:? \\d|Collective test starting"
                    + "|(?:[nr]ccl-tests|collbench) version \\d|size ++count ++type|OSU [\\w-]++ .*Test|Size ++(?:Avg )?(?:Lat|Band)"
                    + "|Intel ?\\(R\\) MPI Benchmark.* part|(?<=^|# )Benchmarking [\\w-]++ *+(?:$|\\()|(?:bytes ++)?#?repetitions ++[tM])");

    private static final List<String> CUES =
            List.of("nThread", "test starting", " version ", " count ", "OSU ", "Size ", "Benchmark", "repetitions");

    static final LinePrefix NONE = new LinePrefix("");

    private final String example;
    private final Pattern shape;
    private final List<Boolean> groupIsHost = new ArrayList<>();

    /** A line without its prefix. */
    record Stripped(Origin origin, String text) {}

    private LinePrefix(String example) {
        this.example = example;
        StringBuilder regex = new StringBuilder();
        for (Matcher part = PART.matcher(example); part.find(); ) {
            regex.append(" *+").append(shapeOf(part));
        }
        shape = Pattern.compile(regex.toString());
    }

    /** The prefix of {@code text} if that opens a run or a table, and otherwise null. */
    @Nullable
    LinePrefix learnFrom(String text) {
        for (String cue : CUES) {
            if (text.contains(cue)) {
                Matcher opening = OPENING.matcher(text);
                if (!opening.find() || opening.start() > MAX_CHARS) {
                    return null;
                }
                String before = text.substring(0, opening.start());
                return before.isBlank() ? NONE : before.equals(example) ? this : new LinePrefix(before);
            }
        }
        return null;
    }

    Stripped strip(String text) {
        Matcher match = example.isEmpty() ? null : shape.matcher(text);
        if (match == null || !match.lookingAt()) {
            return new Stripped(Origin.UNLABELLED, text.strip());
        }
        String host = "";
        String task = "";
        for (int group = 0; group < groupIsHost.size(); group++) {
            if (groupIsHost.get(group)) {
                host = match.group(group + 1);
            } else {
                task = match.group(group + 1);
            }
        }
        return new Stripped(new Origin(host, task), text.substring(match.end()).strip());
    }

    private String shapeOf(Matcher part) {
        if (part.group("host") != null) {
            groupIsHost.add(true);
            return "([\\w.,@\\[\\]-]++):(?= |$)";
        }
        if (part.group("task") != null || part.group("rank") != null) {
            groupIsHost.add(false);
            return part.group("task") != null ? "(\\d{1,6}):" : "\\[(\\d{1,6})\\]";
        }
        if (part.group("number") != null) {
            return "\\d[\\w.]*+";
        }
        return part.group("word") != null ? "[A-Za-z][\\w.-]*+" : Pattern.quote(part.group());
    }
}
