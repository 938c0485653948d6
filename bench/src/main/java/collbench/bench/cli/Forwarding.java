package collbench.bench.cli;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * Keeps Open MPI 5 from mixing a rank's two streams. It reads 4 KiB at a time, and puts a line that this cuts in front of
 * whatever the rank says next, on either stream ({@code pmix_iof_write_output}, in PMIx up to 5.0.10 and in 6.1). So a
 * long text must have been read before the other stream is used, also by the library for its message of an abort.
 */
final class Forwarding {
    private static final boolean MIXES_STREAMS = System.getenv().containsKey("PRTE_LAUNCHED");
    private static final long TIME_TO_READ_NS = 200_000_000;
    private static final long POLL_NS = 1_000_000;
    private static final FileInputStream ERRORS = new FileInputStream(FileDescriptor.err);

    private Forwarding() {}

    /** For a text on standard output that is too long to be read at once. */
    static void undisturbed(Runnable printing) {
        long endNs = System.nanoTime() + TIME_TO_READ_NS;
        while (MIXES_STREAMS && unreadErrorBytes() > 0 && System.nanoTime() - endNs < 0) {
            sleep(POLL_NS);
        }
        printing.run();
        allowTimeToRead(System.nanoTime());
    }

    /** Standard output is a pseudo-terminal, which does not tell its writer what has been read. */
    static void allowTimeToRead(long printedAtNs) {
        if (MIXES_STREAMS) {
            sleep(printedAtNs + TIME_TO_READ_NS - System.nanoTime());
        }
    }

    /** Standard error is a pipe, which tells at both of its ends. */
    private static int unreadErrorBytes() {
        try {
            return ERRORS.available();
        } catch (IOException closed) {
            return 0;
        }
    }

    private static void sleep(long nanoseconds) {
        try {
            NANOSECONDS.sleep(nanoseconds);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
