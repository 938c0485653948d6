package collbench.bench.engine.timing;

import collbench.core.backend.Operation;
import java.util.List;
import java.util.Optional;

/**
 * rccl-tests' {@code -F}: flushes the instruction caches before the first operation of a batch, and again at an interval.
 * As there, the flush is timed. Given {@link #SLOTS}, a loop passes the operation's number in the batch as its slot.
 */
public final class CacheFlushing implements Operation {
    public static final int SLOTS = Integer.MAX_VALUE;

    private final Operation operation;
    private final int operationSlots;
    private final int interval;
    private final Runnable[] flushes;

    /** {@code flushes} has one for each GPU of this thread. */
    public CacheFlushing(Operation operation, int operationSlots, int interval, List<Runnable> flushes) {
        this.operation = operation;
        this.operationSlots = operationSlots;
        this.interval = interval;
        this.flushes = flushes.toArray(Runnable[]::new);
    }

    @Override
    public void issue(int number) {
        if (number % interval == 0) {
            for (Runnable flush : flushes) {
                flush.run();
            }
        }
        operation.issue(number % operationSlots);
    }

    @Override
    public void beginGroup() {
        operation.beginGroup();
    }

    @Override
    public void endGroup() {
        operation.endGroup();
    }

    @Override
    public Optional<String> note() {
        return operation.note();
    }

    @Override
    public void close() {
        operation.close();
    }
}
