package collbench.bench.analysis;

import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * A side's points of one series, by rising size, and the figures that sum them up.
 *
 * @param launches those of the side that measured this series
 * @param points with several launches, the time and the bandwidths are their geometric means, and the rest is that of the
 *     median launch
 */
public record Curve(String name, Side source, Series series, List<RunGroup> launches, List<Point> points) {
    /** Past this size a time is no longer mostly latency. */
    private static final long SMALL_BYTES = 64 << 10;

    /** A curve that gained more than this over its last doubling has not levelled off. */
    private static final double RISING = 1.04;

    /** Blocks are rounded to whole elements, so the same size differs a little between rank counts. */
    private static final double SAME_SIZE = 0.02;

    static Curve of(Side side, Series series, List<RunGroup> launches) {
        SortedMap<Long, List<Point>> bySize = new TreeMap<>();
        launches.forEach(launch -> pointsOf(launch, series)
                .forEach(point -> bySize.computeIfAbsent(point.bytes(), _ -> new ArrayList<>())
                        .add(point)));
        return new Curve(
                side.name(),
                side,
                series,
                launches,
                bySize.values().stream().map(Curve::centre).toList());
    }

    Curve named(String newName) {
        return new Curve(newName, source, series, launches, points);
    }

    public Party party() {
        return new Party(name, source.party().hosts(), source.party().files());
    }

    public Optional<Point> at(long bytes) {
        return nearest(points, bytes);
    }

    /** The point of each launch that has a time at this size. */
    public List<Point> eachAt(long bytes) {
        return launches.stream()
                .flatMap(launch -> timed(launch, bytes).stream())
                .toList();
    }

    List<RunGroup> launchesAt(long bytes) {
        return launches.stream()
                .filter(launch -> timed(launch, bytes).isPresent())
                .toList();
    }

    /** A row for each launch. The same launches must have a time at all the sizes. */
    double[][] logTimes(List<Long> sizes) {
        return launchesAt(sizes.getFirst()).stream()
                .map(launch -> sizes.stream()
                        .mapToDouble(bytes ->
                                Math.log(RunGroup.timeUs(timed(launch, bytes).orElseThrow())))
                        .toArray())
                .toArray(double[][]::new);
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
            return launches.getFirst().runs().getFirst().ranks() == null ? "unknown (give --ranks)" : "none";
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

    private Optional<Point> timed(RunGroup launch, long bytes) {
        return nearest(pointsOf(launch, series), bytes).filter(point -> RunGroup.timeUs(point) > 0);
    }

    private static List<Point> pointsOf(RunGroup launch, Series series) {
        return launch.curves().getOrDefault(series, List.of());
    }

    private static Optional<Point> nearest(List<Point> points, long bytes) {
        int low = 0;
        int high = points.size() - 1;
        while (high - low > 1) {
            int middle = (low + high) / 2;
            if (points.get(middle).bytes() <= bytes) {
                low = middle;
            } else {
                high = middle;
            }
        }
        Point point =
                points.get(bytes - points.get(low).bytes() <= points.get(high).bytes() - bytes ? low : high);
        return Math.abs(point.bytes() - bytes) <= SAME_SIZE * bytes ? Optional.of(point) : Optional.empty();
    }

    private static Point centre(List<Point> same) {
        List<Point> timed = same.stream()
                .filter(point -> RunGroup.timeUs(point) > 0)
                .sorted(Comparator.comparingDouble(RunGroup::timeUs))
                .toList();
        if (timed.size() < 2) {
            return timed.isEmpty() ? same.getFirst() : timed.getFirst();
        }
        Point.Builder centre = new Point.Builder(timed.get(timed.size() / 2));
        double slower = StatUtils.geometricMean(
                        timed.stream().mapToDouble(RunGroup::timeUs).toArray())
                / RunGroup.timeUs(timed.get(timed.size() / 2));
        centre.timeUs = centre.timeUs == null ? null : centre.timeUs * slower;
        centre.algbwGbS = centre.algbwGbS == null ? null : centre.algbwGbS / slower;
        centre.busbwGbS = centre.busbwGbS == null ? null : centre.busbwGbS / slower;
        return centre.build();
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
