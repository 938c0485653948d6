package collbench.core.result;

import java.util.List;

/**
 * A time at which a soak stood still for longer than {@code --max-stall}.
 *
 * @param time ISO 8601, in UTC: when the rank froze, or else when the step began that was held up
 * @param durationUs how far that step ran past its usual time
 * @param lateRanks how many were late; {@code ranks} and {@code hosts} have the first of them
 * @param sensors the next reading of the late ranks' GPUs and their hosts' ports, or of all if no rank is named
 */
public record StallEvent(
        String time,
        long durationUs,
        String collective,
        long bytes,
        Step step,
        Cause cause,
        int lateRanks,
        List<Integer> ranks,
        List<String> hosts,
        Sensors sensors) {
    /** What the job does in turn. Each has a barrier or the like, so a delay reaches every rank by the next. */
    public enum Step {
        PREPARING,
        BATCH,
        SINGLE_OPERATION,
        VALIDATING,
        /** Reading the sensors, and saving. */
        SAMPLING
    }

    public enum Cause {
        /** The late ranks' processes did not run. */
        FROZEN,
        /** They ran, and the others waited for them. */
        LATE,
        /** All ranks ran, and all were held up alike. */
        UNKNOWN
    }
}
