package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What pdsh, dshbak and clush print themselves: whose output follows, and which hosts failed. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class Gatherer {
    /** dshbak and {@code clush -b} print a section's name between two of these. */
    private static final Pattern RULE = Pattern.compile("-{15,16}");

    /** A host, an address, a range or a group, or a list of those. clush may add their number. */
    private static final String HOSTS = "([\\w:@\\[][\\w.,:@%\\[\\]-]*)(?: \\(\\d++\\))?";

    private static final Pattern SECTION = Pattern.compile(HOSTS);

    /** dshbak takes any label for a host's: those of {@code srun -l}, and the name before a tool's own messages. */
    private static final Pattern TASKS = Pattern.compile("[\\d,]++|\\[[\\d,-]++]");

    private static final Pattern TOOL = Pattern.compile("pdsh@[\\w.-]++|clush");

    /** Whatever the tools say of a host is a failure, but for the progress that pdsh lists on Ctrl-C. */
    private static final Pattern FAILURE =
            Pattern.compile("(?:" + TOOL + "): " + HOSTS + ": (?!\\[done]|\\[new]|connecting|command in progress)(.+)");

    private static final Pattern UNKNOWN_HOST = Pattern.compile("pdsh@\\S++ gethostbyname\\(\"(\\S+)\"\\) failed");

    private Origin section = Origin.UNLABELLED;

    /** The tool whose own messages make up this section, as it starts each of them, or empty. */
    private String speaker = "";

    private final Map<String, Long> sectionLines = new LinkedHashMap<>();
    private final List<String> failures = new ArrayList<>();
    private String lastText = "";
    private String textBeforeLast = "";

    /** Whose lines these are, as far as the section says. */
    Origin section() {
        return section;
    }

    /** Takes every line, with no space at its ends. Returns whether it is a section's name, which can look like a row. */
    boolean accept(String text, long number) {
        if (isRule(text)
                && text.equals(textBeforeLast)
                && SECTION.matcher(lastText) instanceof Matcher name
                && name.matches()) {
            enter(name.group(1), number - 1);
            // This rule opens no name, or an output of one word, such as "Killed", would pass for one.
            lastText = "";
            textBeforeLast = "";
            return false;
        }
        if (!speaker.isEmpty() || text.contains("pdsh@") || text.contains("clush: ")) {
            readMessage(speaker + text, number);
        }
        textBeforeLast = lastText;
        lastText = text;
        return isRule(textBeforeLast) && SECTION.matcher(text).matches();
    }

    List<String> failures() {
        return failures;
    }

    /** The hosts that failed, and the sections of any but these hosts. */
    List<String> warnings(Set<String> hostsWithRuns) {
        return Stream.concat(
                        failures.stream(),
                        sectionLines.entrySet().stream()
                                .filter(host -> !hostsWithRuns.contains(host.getKey()))
                                .map(host -> host.getKey() + ", on line " + host.getValue() + ", printed no table"))
                .toList();
    }

    private static boolean isRule(String text) {
        return text.startsWith("---") && RULE.matcher(text).matches();
    }

    private void enter(String name, long number) {
        speaker = TOOL.matcher(name).matches() ? name + ": " : "";
        section = TASKS.matcher(name).matches() ? new Origin("", name) : new Origin(name, "");
        if (speaker.isEmpty() && section.task().isEmpty()) {
            sectionLines.putIfAbsent(name, number);
        }
    }

    private void readMessage(String text, long number) {
        if (found(FAILURE, text) instanceof Matcher failure) {
            failures.add(failure.group(1) + " failed, on line " + number + ": " + failure.group(2));
        } else if (found(UNKNOWN_HOST, text) instanceof Matcher host) {
            failures.add(host.group(1) + " failed, on line " + number + ": its name did not resolve");
        }
    }
}
