package collbench.bench.doctor;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The values that a variable may have. Case counts only where the expression says so, with {@code (?-i)}.
 *
 * @param description completes "make it"
 */
record Syntax(String description, String regex) {
    static final Syntax ANY = new Syntax("anything", ".*");
    /** As C's {@code strtol} reads it in base 0. */
    static final Syntax INTEGER = new Syntax("a whole number", "[-+]?(\\d+|0x\\p{XDigit}+)");

    static Syntax oneOf(Collection<String> words) {
        return new Syntax(
                "one of " + String.join(", ", words),
                words.stream().map(Pattern::quote).collect(Collectors.joining("|")));
    }

    Syntax or(Syntax other) {
        return new Syntax(description + ", or " + other.description, regex + "|" + other.regex);
    }

    /** With commas between the items, and perhaps a {@code ^} in front to leave them out. */
    Syntax list() {
        return new Syntax("a list with commas, each item " + description, "\\^?((" + regex + ")(,|$))*");
    }

    boolean accepts(String value) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .matcher(value)
                .matches();
    }
}
