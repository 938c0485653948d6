package collbench.bench.cli;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times on the command line, such as {@code 250ms}, {@code 30s}, {@code 2m} and {@code 1.5h}. */
final class Durations {
    private static final Pattern TIME = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?|\\.\\d+) ?(ms|s|m|min|h)?");
    private static final Map<String, Double> NANOSECONDS =
            Map.of("ms", 1e6, "s", 1e9, "m", 60e9, "min", 60e9, "h", 3600e9);
    /** Ten years, which leaves room to reckon in nanoseconds. */
    private static final double LONGEST_NS = 3.2e17;

    private Durations() {}

    /** @param bareUnit that of a number with none */
    static Duration parse(String flag, String text, String bareUnit) {
        Matcher time = TIME.matcher(text.strip());
        Flags.refuseIf(!time.matches(), flag + " '" + text + "' is not a time; write it as 100ms, 30s, 2m or 1h");
        double unitNs = requireNonNull(NANOSECONDS.get(Objects.requireNonNullElse(time.group(2), bareUnit)));
        return Duration.ofNanos((long) Math.min(LONGEST_NS, Double.parseDouble(time.group(1)) * unitNs));
    }
}
