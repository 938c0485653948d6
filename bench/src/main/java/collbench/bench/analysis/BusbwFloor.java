package collbench.bench.analysis;

import static java.util.Objects.requireNonNull;

import collbench.bench.results.Runs;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.collective.Collectives;
import collbench.core.result.Point;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;

/** A fixed limit for one point, as {@code --min-busbw all_reduce:8G=450} gives it. */
public record BusbwFloor(String collective, long bytes, double busbwGbS) {
    public static BusbwFloor parse(String text) {
        String[] parts = text.split("[:=]", -1);
        if (!text.matches("[^:=]+:[^:=]+=(\\d+\\.?\\d*|\\.\\d+)")) {
            throw BenchException.badInput(
                    "--min-busbw '" + text + "' must read COLLECTIVE:SIZE=GB/S, such as all_reduce:8G=450");
        }
        return new BusbwFloor(Collectives.named(parts[0]).label(), Sizes.parse(parts[1]), Double.parseDouble(parts[2]));
    }

    /** Why the points do not meet it, if they do not. Every placement, type and algorithm of that size must. */
    public Optional<String> miss(List<Point> points) {
        String what = collective + " at " + Sizes.format(bytes);
        OptionalDouble slowest = slowest(points);
        if (slowest.isEmpty()) {
            return Optional.of(what + " was not measured, so --min-busbw cannot be met");
        }
        if (slowest.getAsDouble() >= busbwGbS) {
            return Optional.empty();
        }
        return Optional.of(String.format(
                Locale.ROOT,
                "%s reached %.4g GB/s, below the %s GB/s of --min-busbw",
                what,
                slowest.getAsDouble(),
                BigDecimal.valueOf(busbwGbS).stripTrailingZeros().toPlainString()));
    }

    /** As {@link #miss}, of the groups of one file, and with that file and the hosts that missed it. */
    public Optional<String> missIn(List<RunGroup> groups) {
        List<Point> points =
                groups.stream().flatMap(group -> group.points().stream()).toList();
        return miss(points).map(miss -> {
            boolean measured = slowest(points).isPresent();
            List<String> hosts = groups.stream()
                    .flatMap(group -> group.runs().stream())
                    .filter(run -> !measured || slowest(Runs.inCommonTerms(run)).orElse(busbwGbS) < busbwGbS)
                    .flatMap(run -> Setup.ranksByHost(run).keySet().stream())
                    .distinct()
                    .toList();
            return miss + " (" + groups.getFirst().file() + (hosts.isEmpty() ? "" : ", on " + Words.some(hosts)) + ")";
        });
    }

    private OptionalDouble slowest(List<Point> points) {
        List<Point> candidates = points.stream()
                .filter(point -> point.collective().equals(collective) && point.busbwGbS() != null)
                .toList();
        // Blocks are rounded down to 16 bytes, so on 3 ranks the row for 8G is a few bytes short of it.
        long size = candidates.stream()
                .filter(this::standsForTheSize)
                .mapToLong(Point::bytes)
                .max()
                .orElse(-1);
        return candidates.stream()
                .filter(point -> point.bytes() == size)
                .mapToDouble(point -> requireNonNull(point.busbwGbS()))
                .min();
    }

    private boolean standsForTheSize(Point point) {
        long blocks = point.bytesPerRank() == 0 ? 1 : Math.ceilDiv(point.bytes(), point.bytesPerRank());
        // An alltoallv rounds each share once more. A single block is rounded to whole elements.
        long roundingBytes = blocks > 1 ? 2 * 16 * blocks : Math.max(1, point.bytes() / Math.max(1, point.count()));
        return point.bytes() <= bytes && bytes - point.bytes() < Math.min(roundingBytes, Math.max(1, bytes / 2));
    }
}
