package collbench.bench.engine.timing;

import collbench.core.backend.Operation;
import java.util.Optional;

/**
 * rccl-tests' {@code -E}: one collective, prepared at two positions in the buffers, as an operation with two slots. A
 * prepared operation can itself rotate only by the size of its message.
 */
public record RotatingTensor(Operation near, Operation far) implements Operation {
    public static final int SLOTS = 2;

    /** From one position to the other, as in rccl-tests. */
    public static final long DISTANCE_BYTES = 192L << 20;

    @Override
    public void issue(int slot) {
        (slot == 0 ? near : far).issue(0);
    }

    /** A group belongs to the thread, and so holds both. */
    @Override
    public void beginGroup() {
        near.beginGroup();
    }

    @Override
    public void endGroup() {
        near.endGroup();
    }

    @Override
    public Optional<String> note() {
        return near.note();
    }

    @Override
    public void close() {
        near.close();
        far.close();
    }
}
