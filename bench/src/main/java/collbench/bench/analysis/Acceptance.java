package collbench.bench.analysis;

import java.time.Instant;

/** Somebody's word that the level of {@code night} is the new normal. */
public record Acceptance(Night night, String reason, Instant time) {
    @Override
    public String toString() {
        return "level accepted on " + Figures.minute(time) + ": " + reason + " (remove " + night.file() + " to undo)";
    }
}
