package collbench.bench.analysis;

import collbench.core.result.Batches;
import collbench.core.result.Point;

/** What is judged at each point. Noise multiplies, so all of the statistics work on natural logarithms. */
public enum Metric {
    TIME("time", "", 0.004, 1.03, 1.03),
    P99("99th percentile", "p99 ", 0.02, 1.25, 1.5),
    /** The mean batch over the median batch, which the median alone would hide. */
    STALLS("mean batch over median batch", "stalls now and then: the mean batch ", 0.02, 1.3, Batches.STALL_RATIO),
    MAX("slowest operation", "stalls now and then: the slowest operation ", 0.1, 3, 10);

    public final String title;

    /** Put before "18% slower". */
    final String subject;

    /** A history may agree to the last printed digit by chance; the next night need not. */
    final double leastSpread;

    /** Less than this is nothing to be woken for, however certain. */
    final double leastChange;

    final double leastChangeOfOneSize;

    Metric(String title, String subject, double leastSpread, double leastRatio, double leastRatioOfOneSize) {
        this.title = title;
        this.subject = subject;
        this.leastSpread = leastSpread;
        this.leastChange = Math.log(leastRatio);
        this.leastChangeOfOneSize = Math.log(leastRatioOfOneSize);
    }

    /** NaN where the point has no such figure. */
    double logOf(Point point) {
        Double value = switch (this) {
            case TIME -> (Double) RunGroup.timeUs(point);
            case P99 -> point.p99Us();
            case STALLS ->
                point.batches() == null ? null : (Double) (point.batches().meanUs() / RunGroup.timeUs(point));
            case MAX -> point.maxUs();
        };
        return value != null && value > 0 && Double.isFinite(value) ? Math.log(value) : Double.NaN;
    }
}
