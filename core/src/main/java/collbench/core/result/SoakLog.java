package collbench.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a soak saw over time. Its size does not grow with the duration.
 *
 * @param plannedS {@code --duration}
 * @param stallCount of all stalls; the result lists the longest
 * @param jvmPauses delays past {@code --max-stall} that were the JVM's own, and so are no stalls
 * @param coverage in words, what the run could have seen and what it could not
 * @param gpus the worst readings of each GPU
 */
public record SoakLog(
        double plannedS,
        double elapsedS,
        long maxStallUs,
        long stallCount,
        long jvmPauses,
        long validations,
        List<String> coverage,
        List<Interval> timeline,
        List<Gpu> gpus) {
    /**
     * A stretch of the time line.
     *
     * @param endS since the start of the run
     * @param points one for each of the result's points, in their order; the last interval may lack some
     */
    public record Interval(double endS, List<Figures> points, long stalls, Sensors sensors) {}

    /** As in a {@link Point}. */
    public record Figures(
            float timeUs,
            float busbwGbS,
            @Nullable Float p99Us,
            @Nullable Float maxUs) {}

    public record Gpu(String host, String busId, Sensors sensors) {}
}
