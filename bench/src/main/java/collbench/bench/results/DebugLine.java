package collbench.bench.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line that ends in a message of NCCL or RCCL: {@code host:pid:thread [device] NCCL INFO message}. A log can hold
 * millions, so they are taken apart without a regular expression.
 *
 * @param before up to the end of the host's name. It can hold the part of a row that was printed just before.
 * @param message from its level on
 */
record DebugLine(String before, String message) {
    private static final String MARK = "NCCL ";
    private static final List<String> TELLING = List.of(
            "Using network", "cudaDriverVersion", "NCCL version", "RCCL version", "HIP version", "ROCm version");

    static @Nullable DebugLine in(String text) {
        int mark = text.indexOf(MARK);
        int level = mark + MARK.length();
        if (mark < 0
                || !(text.startsWith("INFO", level)
                        || text.startsWith("WARN", level)
                        || text.startsWith("TRACE", level))) {
            return null;
        }
        int hostEnd = numberStart(text, numberStart(text, text.lastIndexOf(" [", mark)));
        return hostEnd < 0 ? null : new DebugLine(text.substring(0, hostEnd), text.substring(level));
    }

    /** Whether the message names a setting, a version or the network. */
    boolean tellsEnvironment() {
        int start = "INFO ".length();
        for (String words : TELLING) {
            if (message.startsWith(words, start)) {
                return true;
            }
        }
        return message.startsWith(" set by environment", message.indexOf(' ', start));
    }

    /** What lines have in common that differ only in their times, ranks and hosts' numbers. */
    String shape() {
        char[] shape = new char[before.length()];
        int length = 0;
        for (int at = 0; at < shape.length; at++) {
            char next = Cells.isDigit(before.charAt(at)) ? '0' : before.charAt(at);
            if (next != '0' || length == 0 || shape[length - 1] != '0') {
                shape[length++] = next;
            }
        }
        return new String(shape, 0, length);
    }

    /** Where the {@code :123} that ends at {@code end} starts, or -1. */
    private static int numberStart(String text, int end) {
        int at = end - 1;
        while (at >= 0 && Cells.isDigit(text.charAt(at))) {
            at--;
        }
        return at >= 0 && at < end - 1 && text.charAt(at) == ':' ? at : -1;
    }
}
