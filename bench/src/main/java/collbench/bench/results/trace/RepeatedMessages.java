package collbench.bench.results.trace;

/**
 * Finds the messages of one process that an earlier file has given already. A copy starts with the same message as its
 * original, and the next part of a rotated log does not. Either of two copies may be cut short, so only as many
 * messages are skipped as are known.
 */
final class RepeatedMessages {
    private String firstMessage = "";
    private String lastFile = "";
    private long known;
    private long toSkip;

    /** To be asked once for each call and each start of a communicator, in the order of the files. */
    boolean isRepeat(String file, String message) {
        if (!file.equals(lastFile)) {
            lastFile = file;
            toSkip = message.strip().equals(firstMessage) ? known : 0;
        }
        if (toSkip > 0) {
            toSkip--;
            return true;
        }
        if (known++ == 0) {
            firstMessage = message.strip();
        }
        return false;
    }
}
