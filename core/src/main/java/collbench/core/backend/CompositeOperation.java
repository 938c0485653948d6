package collbench.core.backend;

import java.util.List;
import java.util.Optional;

/** Operations that are issued in turn as one, with a note for the reader of its figure. */
public final class CompositeOperation {
    private CompositeOperation() {}

    public static Operation of(List<Operation> parts, Optional<String> note) {
        if (parts.size() != 1) {
            return new Several(parts.toArray(Operation[]::new), note);
        }
        // Unwrapped, a part keeps its tighter loop and its native call.
        return note.isEmpty() ? parts.getFirst() : new Single(parts.getFirst(), note);
    }

    public static Operation withNote(Operation operation, String note) {
        return of(List.of(operation), Optional.of(note));
    }

    /** Spares the timed path a loop. */
    private record Single(Operation part, Optional<String> note) implements Operation {
        @Override
        public void issue(int slot) {
            part.issue(slot);
        }

        @Override
        public void close() {
            part.close();
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // The timed path.
    private record Several(Operation[] parts, Optional<String> note) implements Operation {
        @Override
        public void issue(int slot) {
            for (Operation part : parts) {
                part.issue(slot);
            }
        }

        @Override
        public void close() {
            for (Operation part : parts) {
                part.close();
            }
        }
    }
}
