package collbench.bench.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line that ends in a library's log message. A log can hold millions, so they are taken apart without a regular
 * expression. They are known by their header: a level alone may be that of a logger which wraps the table's own lines.
 *
 * <ul>
 *   <li>NCCL and RCCL: {@code host:pid:thread [device] NCCL INFO message}
 *   <li>UCX, and UCC with all its parts: {@code [seconds.micros] [host:pid:thread] file:line UCX DEBUG message}
 * </ul>
 *
 * @param before what precedes the header. It can hold the part of a row that was printed just before.
 * @param endsInHost nothing marks where the header's host starts, so {@code before} has that too
 * @param message from its level on, or empty if nothing is read from this library's messages
 */
record DebugLine(String before, boolean endsInHost, String message) {
    private static final String MARK = "NCCL ";
    private static final List<String> TELLING = List.of(
            "Using network", "cudaDriverVersion", "NCCL version", "RCCL version", "HIP version", "ROCm version");

    static @Nullable DebugLine in(String text) {
        DebugLine nccl = ofNccl(text);
        return nccl != null ? nccl : ofUcx(text);
    }

    private static @Nullable DebugLine ofUcx(String text) {
        for (int timeEnd = text.indexOf("] ["); timeEnd >= 0; timeEnd = text.indexOf("] [", timeEnd + 1)) {
            int start = numberStart(text, numberStart(text, timeEnd, '.'), '[');
            if (start >= 0 && namesSourceLine(text, text.indexOf(']', timeEnd + 1) + 1)) {
                return new DebugLine(text.substring(0, start), false, "");
            }
        }
        return null;
    }

    /** Whether the next word is such as {@code file.c:12}. */
    private static boolean namesSourceLine(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) == ' ') {
            at++;
        }
        return at > from && numberStart(text, text.indexOf(' ', at), ':') > at;
    }

    private static @Nullable DebugLine ofNccl(String text) {
        int mark = text.indexOf(MARK);
        int level = mark + MARK.length();
        if (mark < 0
                || !(text.startsWith("INFO", level)
                        || text.startsWith("WARN", level)
                        || text.startsWith("TRACE", level))) {
            return null;
        }
        int hostEnd = numberStart(text, numberStart(text, text.lastIndexOf(" [", mark), ':'), ':');
        return hostEnd < 0 ? null : new DebugLine(text.substring(0, hostEnd), true, text.substring(level));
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
        char[] shape = new char[before.length() + 1];
        shape[0] = endsInHost ? ':' : '[';
        int length = 1;
        for (int at = 0; at < before.length(); at++) {
            char next = Cells.isDigit(before.charAt(at)) ? '0' : before.charAt(at);
            if (next != '0' || shape[length - 1] != '0') {
                shape[length++] = next;
            }
        }
        return new String(shape, 0, length);
    }

    /** Where the {@code mark} stands that only digits follow up to {@code end}, or -1. */
    private static int numberStart(String text, int end, char mark) {
        int at = end - 1;
        while (at >= 0 && Cells.isDigit(text.charAt(at))) {
            at--;
        }
        return at >= 0 && at < end - 1 && text.charAt(at) == mark ? at : -1;
    }
}
