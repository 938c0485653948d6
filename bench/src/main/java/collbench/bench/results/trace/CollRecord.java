package collbench.bench.results.trace;

import org.jspecify.annotations.Nullable;

/**
 * A call as NCCL and RCCL log it: {@code AllReduce: opCount 1a sendbuff … count 64 datatype 7 op 0 root 0 comm 0x7f0c
 * [nranks=2] stream …}. A log holds millions, so they are taken apart without a regular expression.
 *
 * @param root for a send or a receive, the peer
 * @param rank the caller's in the communicator, which only RCCL logs; otherwise -1
 */
record CollRecord(String operation, long opCount, long count, int datatype, int root, long comm, int ranks, int rank) {
    private static final String CUE = ": opCount ";

    /** Whether the message is the start of a call, whole or not. */
    static boolean begins(String message) {
        int colon = message.indexOf(':');
        return colon > 0 && message.startsWith(CUE, colon) && message.lastIndexOf(' ', colon) < 0;
    }

    /** Null if the message is cut short, or another process wrote into it. */
    static @Nullable CollRecord parse(String message) {
        LogFields fields = new LogFields(message);
        long opCount = fields.hex(CUE, ' ');
        long count = fields.decimal(" count ", ' ');
        int datatype = fields.small(" datatype ", ' ');
        // The root of a collective that has none is whatever the caller passed.
        int root = message.contains(" root -") ? 0 : fields.small(" root ", ' ');
        long comm = fields.hex(" comm 0x", ' ');
        int ranks = fields.small(" [nranks=", ']');
        if (opCount < 0
                || count < 0
                || count > CallCounts.MAX_ELEMENTS
                || datatype < 0
                || root < 0
                || comm < 0
                || ranks < 1) {
            return null;
        }
        String operation = message.substring(0, message.indexOf(':'));
        return new CollRecord(
                operation, opCount, count, datatype, root, comm, ranks, fields.small(" globalrank ", ' '));
    }
}
