package collbench.mpi;

import collbench.core.backend.Operation;
import java.util.List;
import java.util.Optional;

/** Operations that together make one, with a note on why there is not just one call. */
final class Sequence implements Operation {
    private final Operation[] parts;
    private final Optional<String> note;

    Sequence(List<Operation> parts, Optional<String> note) {
        this.parts = parts.toArray(Operation[]::new);
        this.note = note;
    }

    @Override
    public void issue(int slot) {
        for (Operation part : parts) {
            part.issue(slot);
        }
    }

    @Override
    public Optional<String> note() {
        return note;
    }

    @Override
    public void close() {
        for (Operation part : parts) {
            part.close();
        }
    }
}
