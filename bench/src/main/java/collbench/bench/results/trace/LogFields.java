package collbench.bench.results.trace;

/** Reads the named numbers of a log message, from left to right. Each is -1 if it is missing or damaged. */
final class LogFields {
    private static final int MAX_DIGITS = 16;

    private final String message;
    private int at;

    LogFields(String message) {
        this.message = message;
    }

    /** Without its top bit, which no count has and no two identifiers differ in alone. */
    long hex(String name, char end) {
        return number(name, end, 16);
    }

    long decimal(String name, char end) {
        return number(name, end, 10);
    }

    /** A rank, a number of ranks or the like. */
    int small(String name, char end) {
        long value = decimal(name, end);
        return value > WorkloadCsv.MAX_RANKS ? -1 : (int) value;
    }

    private long number(String name, char end, int radix) {
        int start = message.indexOf(name, at);
        if (start < 0) {
            return -1;
        }
        start += name.length();
        long value = 0;
        for (at = start; at < message.length() && message.charAt(at) != end; at++) {
            int digit = Character.digit(message.charAt(at), radix);
            if (digit < 0 || at - start == MAX_DIGITS) {
                return -1;
            }
            value = value * radix + digit;
        }
        // Only the bracket shows that a number at the end of a message is whole.
        return at == start || (at == message.length() && end != ' ') ? -1 : value & Long.MAX_VALUE;
    }
}
