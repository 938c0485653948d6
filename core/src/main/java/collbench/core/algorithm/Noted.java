package collbench.core.algorithm;

import collbench.core.backend.Operation;
import java.util.Optional;

/** An operation with a note for the reader of its figure. */
record Noted(Operation operation, String text) implements Operation {
    @Override
    public void issue(int slot) {
        operation.issue(slot);
    }

    @Override
    public Optional<String> note() {
        return Optional.of(text);
    }

    @Override
    public void close() {
        operation.close();
    }
}
