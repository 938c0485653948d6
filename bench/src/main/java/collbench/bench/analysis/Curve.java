package collbench.bench.analysis;

import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Point;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One result's points of one series, by rising size, and the figures that sum them up. */
public record Curve(String name, RunGroup source, Series series, List<Point> points) {
    /** Past this size a time is no longer mostly latency. */
    private static final long SMALL_BYTES = 64 << 10;

    /** A curve that gained more than this over its last doubling has not levelled off. */
    private static final double RISING = 1.04;

    /** Blocks are rounded to whole elements, so the same size differs a little between rank counts. */
    private static final double SAME_SIZE = 0.02;

    public Optional<Point> at(long bytes) {
        return points.stream()
                .min(Comparator.comparingLong(point -> Math.abs(point.bytes() - bytes)))
                .filter(point -> Math.abs(point.bytes() - bytes) <= SAME_SIZE * bytes);
    }

    /** NaN if the size was not measured. */
    public double timeUsAt(long bytes) {
        return at(bytes).map(RunGroup::timeUs).orElse(Double.NaN);
    }

    /** Logs print two decimals, which on a log axis makes stairs of the small sizes. Their times give those in full. */
    public @Nullable Double unroundedBusbwGbS(Point point) {
        Point peak = peak();
        if (point.busbwGbS() == null || point.busbwGbS() >= 1 || busbwGbS(peak) < 1) {
            return point.busbwGbS();
        }
        return busbwGbS(peak)
                * ((double) point.bytes() / (double) peak.bytes())
                * RunGroup.timeUs(peak)
                / RunGroup.timeUs(point);
    }

    public String latency() {
        Point first = points.getFirst();
        if (first.timeUs() == null) {
            return "not measured";
        }
        return first.bytes() > SMALL_BYTES
                ? "not measured (starts at " + Sizes.format(first.bytes()) + ")"
                : Words.plain(first.timeUs()) + " us at " + Sizes.format(first.bytes());
    }

    public String peakBandwidth() {
        Point peak = peak();
        if (busbwGbS(peak) == 0) {
            return source.runs().getFirst().ranks() == null ? "unknown (give --ranks)" : "none";
        }
        return Words.plain(peak.busbwGbS()) + " GB/s at " + Sizes.format(peak.bytes())
                + (isRising() ? ", peak not reached" : "");
    }

    public String halfPeakSize() {
        double half = busbwGbS(peak()) / 2;
        if (half == 0) {
            return "-";
        }
        Point first = points.stream()
                .filter(point -> busbwGbS(point) >= half)
                .findFirst()
                .orElseThrow();
        return Sizes.format(first.bytes())
                + (first.equals(points.getFirst()) ? " or less" : isRising() ? " or more" : "");
    }

    private Point peak() {
        return Collections.max(points, Comparator.comparingDouble(Curve::busbwGbS));
    }

    /** Whether the largest sizes beat everything up to half their size. */
    private boolean isRising() {
        long halfBytes = Math.max(
                points.getFirst().bytes(), (long) ((double) points.getLast().bytes() * (0.5 + SAME_SIZE)));
        double before = points.stream()
                .filter(point -> point.bytes() <= halfBytes)
                .mapToDouble(Curve::busbwGbS)
                .max()
                .orElseThrow();
        return points.size() > 1 && busbwGbS(points.getLast()) > RISING * before;
    }

    private static double busbwGbS(Point point) {
        return Objects.requireNonNullElse(point.busbwGbS(), 0.0);
    }
}
