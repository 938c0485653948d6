package collbench.core.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code tune} found.
 *
 * @param verify whether the file was only read, and its rules measured
 * @param variables what to export so that the library loads the file; none until the run has come to its end
 */
public record Tuning(
        String library,
        String rulesFile,
        boolean verify,
        int hosts,
        Map<String, String> variables,
        List<Rule> rules,
        List<Size> sizes) {
    /** A candidate beside the library's default. A difference counts only beyond {@link #MARGIN} and the noise. */
    public enum Outcome {
        FASTER,
        SLOWER,
        NO_GAIN,
        /** It seems to differ, but the noise does not let that be confirmed. */
        UNSURE
    }

    /** The ratio of times up to which two candidates count as equal. */
    public static final double MARGIN = 1.05;

    /**
     * A range of sizes with one candidate.
     *
     * @param toBytes inclusive; absent if the rule has no end
     * @param speedup the geometric mean over its sizes
     */
    public record Rule(
            String collective, long fromBytes, @Nullable Long toBytes, String candidate, double speedup) {}

    /**
     * One size that was measured.
     *
     * @param candidate absent, with its figures, where none came out ahead of the default
     */
    public record Size(
            String collective,
            long bytes,
            double defaultUs,
            Outcome outcome,
            @Nullable String candidate,
            @Nullable Gain gain) {}

    /**
     * A candidate against the default.
     *
     * @param speedup the median of the default's time over the candidate's, which lies between {@code low} and {@code high}
     */
    public record Gain(double candidateUs, double speedup, double low, double high) {}
}
