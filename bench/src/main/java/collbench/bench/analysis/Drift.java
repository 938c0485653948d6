package collbench.bench.analysis;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Whether a soak ended slower than it began. A fault makes a run slower and leaves it so, while a noisy machine also
 * gets faster again. So the run's own recoveries set the limit.
 *
 * @param ratio of the usual time at the end to that at the start
 * @param leastSeen the smallest ratio that would have counted
 */
public record Drift(double ratio, double leastSeen) {
    public static final int FEWEST_INTERVALS = 8;

    private static final double LEAST_DRIFT = 0.1;
    /** With fewer intervals, there was little time for the noise to show itself, and the least drift is larger. */
    private static final int ENOUGH_INTERVALS = 120;

    /** The start and the end are each a tenth of the intervals, within these bounds. */
    private static final int SHORTEST_STRETCH = 3;

    private static final int LONGEST_STRETCH = 30;
    private static final int LONG_RUN_INTERVALS = 300;
    private static final double SPREADS = 3;

    /** From one point's time in each interval. There is no answer for too few. */
    public static Optional<Drift> of(double[] times) {
        int count = times.length;
        if (count < FEWEST_INTERVALS) {
            return Optional.empty();
        }
        double[] logs = Arrays.stream(times).map(Math::log).toArray();
        int edge = Math.clamp(count / 10, SHORTEST_STRETCH, LONGEST_STRETCH);
        double[] start = Arrays.copyOfRange(logs, 0, edge);
        double[] end = Arrays.copyOfRange(logs, count - edge, count);
        double[] steps = IntStream.range(1, count)
                .mapToDouble(i -> logs[i] - logs[i - 1])
                .toArray();
        double least = Math.log1p(LEAST_DRIFT * Math.sqrt(Math.max(1, (double) ENOUGH_INTERVALS / count)));
        double noise = Math.max(
                SPREADS * Robust.spreadOfSteps(steps),
                2 * Math.max(recovery(logs, edge), recovery(logs, SHORTEST_STRETCH)));
        // Even the better moments at the end must be slower than the worse ones at the start.
        double scatter =
                Robust.median(end) - Robust.quantile(end, 0.25) + Robust.quantile(start, 0.75) - Robust.median(start);
        return Optional.of(new Drift(
                Math.exp(Robust.median(end) - Robust.median(start)), Math.exp(Math.max(least, noise) + scatter)));
    }

    public boolean isFound() {
        return ratio > leastSeen;
    }

    /** How much faster a stretch gets than the two before it. One dip in a long run does not count. */
    private static double recovery(double[] logs, int length) {
        double[] levels = IntStream.range(0, logs.length / length)
                .mapToDouble(i -> Robust.median(Arrays.copyOfRange(logs, i * length, (i + 1) * length)))
                .toArray();
        return Robust.quantile(
                IntStream.range(1, levels.length)
                        .mapToDouble(i -> Math.max(levels[i - 1], levels[Math.max(0, i - 2)]) - levels[i])
                        .toArray(),
                logs.length < LONG_RUN_INTERVALS ? 1 : 0.9);
    }
}
