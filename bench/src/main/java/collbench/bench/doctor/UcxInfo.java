package collbench.bench.doctor;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes UCX's variables, and the syntax of each, from what {@code ucx_info -vcaf} prints. */
final class UcxInfo {
    private static final Pattern VERSION = Pattern.compile("(?i)version[:= ]+(\\d[\\w.]*)");
    private static final String LIST = "comma-separated list of: ";
    private static final Pattern KEYED_LIST =
            Pattern.compile("comma-separated list of value or key:value .* one of \\[([\\w,]+)] and value is: (.*)");
    private static final String NUMBER = "[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?";
    private static final String SWITCH = "y|n|yes|no|on|off|0|1";

    private UcxInfo() {}

    static Optional<Catalogue> catalogue(List<String> lines) {
        Map<String, Syntax> variables = new HashMap<>();
        Syntax syntax = Syntax.ANY;
        List<String> inherited = List.of();
        for (String line : lines) {
            String rest = line.substring(line.indexOf(':') + 1).strip();
            if (line.startsWith("# syntax:")) {
                syntax = new Syntax("fit UCX's syntax, " + rest, regex(rest));
            } else if (line.startsWith("# inherits:")) {
                inherited = List.of(rest.split(", *"));
            } else if (line.startsWith("UCX_")) {
                // A name that is no longer read has "(deprecated)" in place of a value.
                if (line.contains("=")) {
                    variables.put(line.substring(0, line.indexOf('=')), syntax);
                    for (String name : inherited) {
                        variables.putIfAbsent(name, syntax);
                    }
                }
                syntax = Syntax.ANY;
                inherited = List.of();
            }
        }
        Matcher version = VERSION.matcher(lines.isEmpty() ? "" : lines.getFirst());
        // Open MPI has UCX read every name with MPI_ put in as well.
        return Optional.of(new Catalogue(
                        version.find() ? "UCX " + version.group(1) : "UCX",
                        name -> name.matches("UCX_(?!MPI_).*"),
                        variables))
                .filter(_ -> !variables.isEmpty());
    }

    /** Stricter than UCX, which reads a number up to the first stray character. A syntax that is new allows anything. */
    private static String regex(String syntax) {
        if (syntax.startsWith(LIST)) {
            return new Syntax("", regex(syntax.substring(LIST.length()))).list().regex();
        }
        Matcher keyed = KEYED_LIST.matcher(syntax);
        if (keyed.matches()) {
            String key = "((" + keyed.group(1).replace(',', '|') + "):)?";
            return new Syntax("", key + "(" + regex(keyed.group(2)) + ")")
                    .list()
                    .regex();
        }
        if (syntax.matches("\\[[\\w|-]+]")) {
            return syntax.substring(1, syntax.length() - 1);
        }
        if (syntax.matches("<\\w+(\\|\\w+)+>")) {
            // Wherever there is a third choice, "try" and "maybe" are read.
            String third = syntax.matches(".*(try|auto).*") ? "|try|maybe" : "";
            return SWITCH + third + "|" + syntax.substring(1, syntax.length() - 1);
        }
        return switch (syntax.split(":", 2)[0]) {
            case "integer", "unsigned integer", "unsigned long" -> Syntax.INTEGER.regex() + "|inf|auto";
            case "floating point number" -> NUMBER + "|inf|auto";
            case "memory units" -> "-1|\\d+[kmgt]?b?|inf|auto";
            case "time value" -> NUMBER + "(m|s|ms|us|ns)?|inf|auto";
            case "bandwidth value" -> NUMBER + "[kmgt]?b[p/]?s|auto";
            default -> Syntax.ANY.regex();
        };
    }
}
