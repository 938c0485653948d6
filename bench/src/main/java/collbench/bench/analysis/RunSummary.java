package collbench.bench.analysis;

import collbench.core.result.Point;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The little of a run that judging needs, so that ten thousand fit in memory. */
public final class RunSummary {
    /** Nights with the same points share one list, which saves memory and makes comparing the lists free. */
    private static final Map<List<PointKey>, List<PointKey>> LAYOUTS = new ConcurrentHashMap<>();

    private final Path file;
    private final Instant time;
    private final Setup setup;
    private final List<PointKey> keys;
    private final double[][] logs;
    private final double[] busbwGbS;
    final List<String> failures;
    final boolean wrongData;
    final Map<String, String> circumstances;
    final Map<String, Long> ranksByHost;

    public RunSummary(RunGroup group, Instant time) {
        this.file = group.file();
        this.time = time;
        this.setup = group.setup();
        List<Point> points = new ArrayList<>();
        List<PointKey> ownKeys = new ArrayList<>();
        group.curves().forEach((series, curve) -> {
            curve.forEach(point -> ownKeys.add(new PointKey(series, point.bytes())));
            points.addAll(curve);
        });
        keys = LAYOUTS.computeIfAbsent(ownKeys, Collections::unmodifiableList);
        logs = new double[Metric.values().length][points.size()];
        for (Metric metric : Metric.values()) {
            Arrays.setAll(logs(metric), point -> metric.logOf(points.get(point)));
        }
        busbwGbS = new double[points.size()];
        Arrays.setAll(
                busbwGbS, point -> Objects.requireNonNullElse(points.get(point).busbwGbS(), Double.NaN));
        failures = group.failures();
        wrongData = !failures.isEmpty() && group.hasWrongData();
        circumstances = group.circumstances();
        ranksByHost = group.ranksByHost();
    }

    public Path file() {
        return file;
    }

    public Instant time() {
        return time;
    }

    public Setup setup() {
        return setup;
    }

    /** Curve after curve, each by rising size. The other accessors take an index into this list. */
    public List<PointKey> keys() {
        return keys;
    }

    List<PointKey> timedKeys() {
        if (Robust.count(logs(Metric.TIME)) == keys.size()) {
            return keys;
        }
        return IntStream.range(0, keys.size())
                .filter(point -> !Double.isNaN(logs(Metric.TIME)[point]))
                .mapToObj(keys::get)
                .toList();
    }

    public double timeUs(int point) {
        return Math.exp(logs(Metric.TIME)[point]);
    }

    /** NaN if this night lacks it. */
    public double figure(Metric metric, PointKey key) {
        int point = keys.indexOf(key);
        return point < 0 ? Double.NaN : Math.exp(logs(metric)[point]);
    }

    public double busbwGbS(int point) {
        return busbwGbS[point];
    }

    @SuppressWarnings("EnumOrdinal") // A map for each of ten thousand nights would cost more than its figures.
    double[] logs(Metric metric) {
        return logs[metric.ordinal()];
    }

    /** In the order of {@code wanted}, with NaN for a point that this night lacks. */
    double[] logs(Metric metric, List<PointKey> wanted) {
        double[] own = logs(metric);
        if (keys.equals(wanted)) {
            return own;
        }
        Map<PointKey, Double> byKey = new HashMap<>();
        for (int i = 0; i < own.length; i++) {
            byKey.put(keys.get(i), own[i]);
        }
        return wanted.stream()
                .mapToDouble(key -> byKey.getOrDefault(key, Double.NaN))
                .toArray();
    }
}
