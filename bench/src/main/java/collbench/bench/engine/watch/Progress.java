package collbench.bench.engine.watch;

import collbench.core.BenchException;
import collbench.core.backend.Pulse;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What one worker thread is doing, for the watchdog to read.
 *
 * <p>The worker marks each stretch in which it may be waiting for other ranks. When a job stalls, a worker outside such
 * a stretch is waiting for nobody, and so is the one that the others wait for.
 */
public final class Progress {
    private volatile String who;
    /** Odd while the worker may be waiting for others. Workers pass the same marks, so counts can be compared. It is plain for the reason that {@link Pulse} gives. */
    private long marks;

    private final Pulse pulse = new Pulse();
    private volatile String phase = "starting";
    private volatile boolean connecting = true;
    private volatile long expectedBatchNs;
    private volatile Optional<BenchException> pendingFailure = Optional.empty();

    public Progress(String who) {
        this.who = who;
    }

    /** Such as "rank 3 on node7". */
    public String who() {
        return who;
    }

    void rename(String text) {
        who = text;
    }

    /** Such as "starting MPI" or "timing all_reduce at 8 MiB". */
    public void phase(String text) {
        phase = text;
        pulse.beat();
    }

    public Pulse pulse() {
        return pulse;
    }

    public void beginWaiting() {
        marks |= 1;
    }

    public void endWaiting() {
        marks = (marks | 1) + 1;
    }

    public <T> T waitingFor(Supplier<T> others) {
        beginWaiting();
        T value = others.get();
        endWaiting();
        return value;
    }

    /** Marks what follows as connecting, which has a limit of its own, or as measuring. A worker begins by connecting. */
    public void connecting(boolean now) {
        pulse.beat();
        connecting = now;
    }

    public boolean isConnecting() {
        return connecting;
    }

    /** The default timeout grows with this. */
    public void expectBatchNs(long nanoseconds) {
        expectedBatchNs = nanoseconds;
    }

    /** A failure of this worker that it is trying to tell the others about. */
    public void pendingFailure(Optional<BenchException> failure) {
        pendingFailure = failure;
    }

    Optional<BenchException> pendingFailure() {
        return pendingFailure;
    }

    long expectedBatchNs() {
        return expectedBatchNs;
    }

    long activity() {
        return pulse.beats() + marks;
    }

    Position position() {
        return new Position(marks, phase);
    }
}
