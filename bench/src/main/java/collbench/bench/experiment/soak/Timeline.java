package collbench.bench.experiment.soak;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Drift;
import collbench.bench.engine.measure.PointTotal;
import collbench.core.result.Point;
import collbench.core.result.Sensors;
import collbench.core.result.SoakLog.Figures;
import collbench.core.result.SoakLog.Interval;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures of each interval, and of the whole soak. A longer soak has longer intervals, and no more of them. */
final class Timeline {
    private static final int MOST_INTERVALS = 1000;
    private static final int MOST_FIGURES = 20_000;
    private static final double SHORTEST_INTERVAL_S = 1;

    private final double intervalS;
    private final List<PointTotal> whole;
    private final List<PointTotal> open;
    private final List<Interval> closed = new ArrayList<>();
    private Sensors sensors = Sensors.NONE;
    private long stalls;
    private double dueS;

    Timeline(int points, Duration duration) {
        int intervals = Math.min(MOST_INTERVALS, MOST_FIGURES / points);
        intervalS = Math.max(SHORTEST_INTERVAL_S, (double) duration.toSeconds() / intervals);
        dueS = intervalS;
        whole = Stream.generate(PointTotal::new).limit(points).toList();
        open = Stream.generate(PointTotal::new).limit(points).toList();
    }

    /** The points come in turn. */
    void add(int index, Point point) {
        whole.get(index).add(point);
        open.get(index).add(point);
    }

    void add(Sensors read) {
        sensors = sensors.and(read);
    }

    void addStall() {
        stalls++;
    }

    /** Whether the open interval has had its time, and its last turn of the points is complete. */
    boolean isDue(int lastIndex, double elapsedS) {
        return elapsedS >= dueS && lastIndex == open.size() - 1;
    }

    Interval close(double elapsedS, double endS) {
        closed.add(openInterval(endS));
        open.forEach(PointTotal::clear);
        sensors = Sensors.NONE;
        stalls = 0;
        dueS = (Math.floor(elapsedS / intervalS) + 1) * intervalS;
        return closed.getLast();
    }

    /** With the open one, if it holds anything. */
    List<Interval> intervals(double endS) {
        boolean empty =
                open.getFirst().isEmpty() && stalls == 0 && sensors.errors().isEmpty();
        return Stream.concat(closed.stream(), empty ? Stream.empty() : Stream.of(openInterval(endS)))
                .toList();
    }

    List<Point> totals() {
        return totals(whole);
    }

    Optional<Drift> drift(int index) {
        return Drift.of(closed.stream()
                .mapToDouble(interval -> interval.points().get(index).timeUs())
                .toArray());
    }

    private Interval openInterval(double endS) {
        List<Figures> figures = totals(open).stream()
                .map(point -> new Figures(
                        requireNonNull(point.timeUs()).floatValue(),
                        requireNonNull(point.busbwGbS()).floatValue(),
                        brief(point.p99Us()),
                        brief(point.maxUs())))
                .toList();
        return new Interval(endS, figures, stalls, sensors);
    }

    private static List<Point> totals(List<PointTotal> points) {
        return points.stream()
                .takeWhile(point -> !point.isEmpty())
                .map(PointTotal::total)
                .toList();
    }

    private static @Nullable Float brief(@Nullable Double value) {
        return value == null ? null : value.floatValue();
    }
}
