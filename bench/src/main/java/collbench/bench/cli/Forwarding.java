package collbench.bench.cli;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import collbench.bench.engine.LaunchInfo;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * Keeps Open MPI 5 from mixing a rank's two streams. It reads 4 KiB at a time, and puts a line that this cuts in front of
 * the rank's next output on either stream ({@code pmix_iof_write_output}, in PMIx up to 5.0.10, 6.0 and 6.1.0). So a long
 * text must have been read before the other stream is used, also by the library for its message of an abort.
 */
final class Forwarding {
    private static final boolean MIXES_STREAMS = LaunchInfo.isOpenMpi5(System.getenv());
    private static final long TIME_TO_READ_NS = 200_000_000;
    private static final long POLL_NS = 1_000_000;
    private static final FileInputStream ERRORS = new FileInputStream(FileDescriptor.err);

    private Forwarding() {}

    /** Prints a long text about {@code result} on standard output. */
    static void undisturbed(RunResult result, Runnable printing) {
        if (!MIXES_STREAMS || result.allFindings().stream().anyMatch(Forwarding::leavesNoTime)) {
            printing.run();
            return;
        }
        long endNs = System.nanoTime() + TIME_TO_READ_NS;
        while (unreadErrorBytes() > 0 && System.nanoTime() - endNs < 0) {
            sleep(POLL_NS);
        }
        printing.run();
        allowTimeToRead();
    }

    /** Standard output is a pseudo-terminal, which does not tell its writer what has been read. */
    static void allowTimeToRead() {
        if (MIXES_STREAMS) {
            sleep(TIME_TO_READ_NS);
        }
    }

    /** After its SIGTERM, mpirun reads nothing for 0.25 s, and then kills the ranks. */
    static boolean leavesNoTime(Finding finding) {
        return finding.kind() == Finding.Kind.INTERRUPTED;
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
