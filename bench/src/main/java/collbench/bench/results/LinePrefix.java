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

    /** With {@code ::} or all eight groups, which no time of day has. */
    private static final String IPV6 = "\\[?(?=[\\p{XDigit}:]{0,34}::|(?:\\p{XDigit}{1,4}:){7})"
            + "\\p{XDigit}{0,4}(?::\\p{XDigit}{0,4}){2,7}(?:\\.\\d{1,3}){0,3}(?:%[\\w.-]++)?]?";

    /** A name or an address, or clush's {@code node[1-3]}, {@code @group} and {@code @source:group}. */
    private static final String HOST = "(?:@[\\w.,:@\\[\\]-]{1,200}|[\\w.,@\\[\\]-]++|" + IPV6 + ")";

    /** What also stands before a colon: a log level, a number, a date, the end of one in brackets, or a duration. */
    private static final String NO_HOST = "(?i:info|debug|warn|warning|error|out|stdout|stderr"
            + "|(?!\\d++(?:\\.\\d++){3}:)[\\d.,]++"
            + "|(?:19|20)\\d\\d[._-]?[01]\\d[._-]?[0-3]\\d(?:[T._-][\\d.,_hms-]++)?(?:Z|UTC)?"
            + "|\\d\\d?-\\d\\d?(?:-\\d{2,4})?|\\d[\\w.,-]*+]"
            + "|\\d++-?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[\\d.T_-]*+"
            + "|(?:\\d[\\d.]*+(?:sec|min|[mun]s|[dhms]))++|\\d[\\d.]*+[ap]m):(?= )";

    /** As {@code srun -l} prints it, after the component if the job is heterogeneous. */
    private static final String TASK = "(?:P\\d{1,3} ++)?\\d{1,6}";

    private static final Pattern PART = Pattern.compile("(?<![^ \\]])(?:(?<task>" + TASK + ")"
            + "|(?=[\\w@:]|\\[[\\p{XDigit}:]*:)(?!" + NO_HOST + ")(?<host>" + HOST + ")):(?= )"
            + "|(?<rank>\\[\\d{1,6}\\])|(?<number>\\d[\\w.]*+)|(?<word>[A-Za-z][\\w.-]*+)|\\S");

    /** The lines that open a run or a table, with the {@code #} that a web page takes for a heading's mark. */
    private static final Pattern OPENING = Pattern.compile(
            "(?:#++ *+)?(?:nThread:? \\d|Collective test starting"
                    + "|(?:[nr]ccl-tests|collbench) version \\d|size ++count ++type"
                    + "|(?:OSU|OMB(?= Python|-Py))[ -][\\w+-]++ .*Test|Size ++(?:[(\\[]B. ++)?(?:Avg )?(?:Lat|Band)"
                    + "|Intel ?\\(R\\) MPI Benchmark.* part|(?<=^|# )Benchmarking [\\w-]++ *+(?:$|\\()|(?:bytes ++)?#?repetitions ++[tM])");

    private static final List<String> CUES = List.of(
            "nThread", "test starting", " version ", " count ", "OSU ", "OMB", "Size ", "Benchmark", "repetitions");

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
                if (OwnEnding.opensNamedValue(before)) {
                    return null;
                }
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
            return "(" + HOST + "):(?= |$)";
        }
        if (part.group("task") != null || part.group("rank") != null) {
            groupIsHost.add(false);
            return part.group("task") != null ? "(" + TASK + "):" : "\\[(\\d{1,6})\\]";
        }
        if (part.group("number") != null) {
            return "\\d[\\w.]*+";
        }
        return part.group("word") != null ? "[A-Za-z][\\w.-]*+" : Pattern.quote(part.group());
    }
}
