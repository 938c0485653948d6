package collbench.bench.text;

import collbench.core.BenchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names of hosts and switches as Slurm writes them, such as {@code gpu[01-04,07],login}. */
public final class HostNames {
    public static final int MOST = 100_000;

    /** Ends at a space, comma or semicolon, but for those within a range's brackets. */
    private static final Pattern ENTRY = Pattern.compile("(?:\\[[^\\]]*+]|[^\\s,;])++");

    private static final Pattern BRACKETS = Pattern.compile("\\[([^\\]]*)]");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private HostNames() {}

    /** The names in a list, with each range written out. What stands outside of ranges is not checked. */
    public static List<String> expand(String list) {
        List<String> names = new ArrayList<>();
        ENTRY.matcher(list).results().map(MatchResult::group).forEach(entry -> expand(entry, names));
        return names;
    }

    private static void expand(String entry, List<String> names) {
        Matcher brackets = BRACKETS.matcher(entry);
        if (!brackets.find()) {
            names.add(entry);
            if (names.size() > MOST) {
                throw BenchException.badInput("more than " + MOST + " hosts");
            }
            return;
        }
        for (String part : brackets.group(1).strip().split("\\s*,\\s*|\\s+", -1)) {
            Matcher range = RANGE.matcher(part);
            int last = range.matches() ? Integer.parseInt(Objects.requireNonNullElse(range.group(2), part)) : -1;
            if (last < 0 || Integer.parseInt(range.group(1)) > last) {
                throw BenchException.badInput("'" + brackets.group() + "' is not a range such as [01-04,07]");
            }
            // The first number's zeros give the width.
            String format = "%s%0" + range.group(1).length() + "d%s";
            String before = entry.substring(0, brackets.start());
            for (int number = Integer.parseInt(range.group(1)); number <= last; number++) {
                expand(String.format(Locale.ROOT, format, before, number, entry.substring(brackets.end())), names);
            }
        }
    }

    /** What a host also goes by, in lower case. Of a.b.c: itself, a.b and a. */
    public static Stream<String> forms(String name) {
        return Stream.iterate(
                name.toLowerCase(Locale.ROOT),
                form -> !form.isEmpty(),
                form -> form.substring(0, Math.max(0, form.lastIndexOf('.'))));
    }

    /** Without its domain, as Slurm knows it. An address stays whole. */
    public static String shortName(String host) {
        return host.matches("[\\d.]+") ? host : host.split("\\.", 2)[0];
    }
}
