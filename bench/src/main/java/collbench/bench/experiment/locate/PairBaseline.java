package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.core.result.Survey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Learns from a survey what time is typical of each kind of pair, and how far from it noise alone leads.
 *
 * <p>Among few hosts most pairs may be slow, so the median would not do: two slow hosts of four leave one good pair of
 * six. The typical time is the median of the pairs that are as fast as the fastest few, give or take noise.
 */
final class PairBaseline {
    /** @param like equal for pairs that should take the same time */
    record Reading(Object like, RankPair ranks) {}

    private static final double FASTEST_SHARE = 0.15;
    /** A few repeats can overstate noise without bound. What is this slow in retest after retest is no noise. */
    private static final double MOST_NOISE = 6;

    private static final double DEVIATIONS = 4;
    private static final double MARGIN = 2.5;
    /** A few repeats can understate noise too, and no claim of what would have shown is to rest on that. */
    private static final double LEAST_DEVIATION = 0.025;

    /** The upper quartile of the distance between two normal values, in standard deviations. */
    private static final double QUARTILE_OF_DISTANCE = 1.627;

    private final Map<Reading, double[]> timesUs = new LinkedHashMap<>();
    private final Map<Object, double[]> typicalUs = new HashMap<>();
    private final List<Long> sizesBytes;
    private final double leastDelayUs;
    private final double[] deviations;
    private final double[] noiseFactors;

    /**
     * @param repeats each pair's times at each size, once or more
     * @param ofOneKind whether a kind's pairs should really all be alike; if not, their plain median is typical
     */
    PairBaseline(
            Map<Reading, List<double[]>> repeats, List<Long> sizesBytes, Fabric fabric, Predicate<Object> ofOneKind) {
        this.sizesBytes = sizesBytes;
        this.leastDelayUs = fabric.leastDelayUs();
        int sizes = sizesBytes.size();
        repeats.forEach((pair, times) -> timesUs.put(pair, bySize(sizes, size -> quantile(times, size, 0.5))));
        Map<Object, List<double[]>> kinds = new HashMap<>();
        timesUs.forEach((pair, times) ->
                kinds.computeIfAbsent(pair.like, _ -> new ArrayList<>()).add(times));
        kinds.forEach((like, times) ->
                typicalUs.put(like, bySize(sizes, size -> quantile(times, size, FASTEST_SHARE))));
        deviations = bySize(sizes, size -> noise(repeats, size));
        noiseFactors = bySize(
                sizes, size -> Math.clamp(Math.exp(DEVIATIONS * deviations[size]), fabric.leastSlowdown(), MOST_NOISE));
        kinds.forEach((like, times) -> typicalUs.put(like, bySize(sizes, size -> {
            double mostUs = ofOneKind.test(like) ? typicalUs(like, size) * limit(like, size) : Double.MAX_VALUE;
            return quantile(times.stream().filter(time -> time[size] <= mostUs).toList(), size, 0.5);
        })));
    }

    /** A pair right at the limit is found every other time, and one well beyond it nearly always. */
    Survey.Level level(String where, int size) {
        double limit = median(like -> limit(like, size));
        return new Survey.Level(
                where,
                sizesBytes.get(size),
                rounded(median(like -> typicalUs(like, size))),
                rounded(limit),
                rounded(limit * Math.exp(MARGIN * Math.max(deviations[size], LEAST_DEVIATION))),
                null);
    }

    double timeUs(Reading pair, int size) {
        return requireNonNull(timesUs.get(pair))[size];
    }

    double typicalUs(Object like, int size) {
        return requireNonNull(typicalUs.get(like))[size];
    }

    /** The slowdown that noise alone may give. */
    double noiseFactor(int size) {
        return noiseFactors[size];
    }

    /** Of a pair in the survey. */
    double slowdown(Reading pair, int size) {
        return timeUs(pair, size) / typicalUs(pair.like, size);
    }

    boolean slow(Reading pair, int size) {
        return slowdown(pair, size) > limit(pair.like, size);
    }

    /** The slowdown beyond which a pair is slow. A path through more switches may add up to one latency, and be sound. */
    double limit(Object like, int size) {
        double allowedUs = Math.max(noiseFactors[0] * typicalUs(like, 0), size == 0 ? leastDelayUs : 0);
        return Math.max(noiseFactors[size], 1 + allowedUs / typicalUs(like, size));
    }

    List<Survey.Pair> pairs() {
        return timesUs.keySet().stream()
                .map(one -> pair(
                        one.ranks, sizesBytes.size(), size -> timeUs(one, size), size -> typicalUs(one.like, size)))
                .toList();
    }

    static Survey.Pair pair(RankPair ranks, int sizes, IntToDoubleFunction timeUs, IntToDoubleFunction typicalUs) {
        return new Survey.Pair(
                List.of(ranks.low(), ranks.high()),
                rounded(bySize(sizes, timeUs)),
                rounded(bySize(sizes, size -> timeUs.applyAsDouble(size) / typicalUs.applyAsDouble(size))));
    }

    /** The value below which that share lies: always one of the values, and the lower where two would do. */
    static double quantile(DoubleStream values, double share) {
        double[] sorted = values.sorted().toArray();
        return sorted[(int) (share * (sorted.length - 1))];
    }

    /** The deviation of a time's logarithm. A throttled pair is left out, since it is steadier than a sound one. */
    private double noise(Map<Reading, List<double[]>> repeats, int size) {
        DoubleStream.Builder distances = DoubleStream.builder();
        repeats.forEach((pair, times) -> {
            for (int i = 1; i < times.size() && slowdown(pair, size) < 3; i++) {
                distances.add(Math.abs(Math.log(times.get(i)[size] / times.get(i - 1)[size])));
            }
        });
        double[] sorted = distances.build().sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[sorted.length * 3 / 4] / QUARTILE_OF_DISTANCE;
    }

    private static double quantile(List<double[]> times, int size, double share) {
        return quantile(times.stream().mapToDouble(time -> time[size]), share);
    }

    private static double[] bySize(int sizes, IntToDoubleFunction value) {
        double[] values = new double[sizes];
        Arrays.setAll(values, value);
        return values;
    }

    /** Over all pairs. */
    private double median(ToDoubleFunction<Object> ofLike) {
        return quantile(timesUs.keySet().stream().map(Reading::like).mapToDouble(ofLike), 0.5);
    }

    private static List<Double> rounded(double[] values) {
        return Arrays.stream(values).map(PairBaseline::rounded).boxed().toList();
    }

    private static double rounded(double value) {
        return Math.rint(value * 1000) / 1000;
    }
}
