package collbench.bench.engine;

import collbench.core.BenchException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;

/** How {@code NCCL_TESTS_SPLIT} divides the processes into groups that run side by side. */
public record Split(String operator, int operand) {
    private static final Map<String, String> SYMBOLS = Map.of("&", "AND", "|", "OR", "%", "MOD", "/", "DIV");

    public static Optional<Split> from(Map<String, String> environment) {
        String mask = environment.getOrDefault("NCCL_TESTS_SPLIT_MASK", "").strip();
        if (!mask.isEmpty()) {
            return Optional.of(
                    new Split("AND", number("NCCL_TESTS_SPLIT_MASK", mask, "0x" + mask.replaceFirst("(?i)^0x", ""))));
        }
        String text = environment.getOrDefault("NCCL_TESTS_SPLIT", "").strip();
        if (text.isEmpty()) {
            return Optional.empty();
        }
        Matcher parts = java.util.regex.Pattern.compile("(?i)(AND|OR|MOD|DIV|[&|%/])\\s*(.+)")
                .matcher(text);
        if (!parts.matches()) {
            throw BenchException.badInput(
                    "NCCL_TESTS_SPLIT '" + text + "' must be AND, OR, MOD or DIV and a number, such as \"MOD 8\"");
        }
        String operator = SYMBOLS.getOrDefault(parts.group(1), parts.group(1).toUpperCase(Locale.ROOT));
        int operand = number("NCCL_TESTS_SPLIT", text, parts.group(2));
        if (operand == 0 && (operator.equals("MOD") || operator.equals("DIV"))) {
            throw BenchException.badInput("NCCL_TESTS_SPLIT '" + text + "' divides by zero");
        }
        return Optional.of(new Split(operator, operand));
    }

    public int colour(int process) {
        return switch (operator) {
            case "AND" -> process & operand;
            case "OR" -> process | operand;
            case "MOD" -> process % operand;
            default -> process / operand;
        };
    }

    /** One spelling for each split, so that results can be matched. */
    public String label() {
        return operator
                + (operator.equals("AND") || operator.equals("OR")
                        ? " 0x" + Integer.toHexString(operand)
                        : " " + operand);
    }

    private static int number(String variable, String value, String digits) {
        String lower = digits.toLowerCase(Locale.ROOT);
        int radix = lower.startsWith("0x") ? 16 : lower.startsWith("0b") ? 2 : 10;
        try {
            // No rank has the top bit, and MPI takes no negative colour.
            return Integer.parseUnsignedInt(radix == 10 ? lower : lower.substring(2), radix) & Integer.MAX_VALUE;
        } catch (NumberFormatException e) {
            throw BenchException.badInput(variable + " '" + value + "' does not hold a number");
        }
    }
}
