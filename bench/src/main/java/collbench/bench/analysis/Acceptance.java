package collbench.bench.analysis;

import collbench.bench.text.Words;
import java.time.Instant;

/** Somebody's word that the level of {@code night} is the new normal. */
public record Acceptance(RunSummary night, String reason, Instant time) implements Remark {
    @Override
    public String toString() {
        return "level accepted on " + Words.minute(time) + ": " + reason + " (remove " + night.file() + " to undo)";
    }
}
