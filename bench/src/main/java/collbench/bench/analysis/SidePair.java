package collbench.bench.analysis;

import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Two sides held against each other, in every series that both have. */
final class SidePair {
    /** Sizes at which the same launches have a time. A log that was cut short ends one such part. */
    private record Part(Curve first, Curve second, RatioEvidence evidence) {}

    private final List<Part> parts = new ArrayList<>();
    private final Map<List<RunGroup>, LaunchSpread> spreads = new LinkedHashMap<>();
    private final Set<LaunchNoise> assumed = EnumSet.noneOf(LaunchNoise.class);
    private final Peers.Quantiles quantiles;
    private int fewestLaunches = Integer.MAX_VALUE;

    /** @param falseAlarms the chance of finding any gap between sides that do not differ */
    SidePair(Side first, Side second, List<CurveSet> sets, double falseAlarms) {
        quantiles = new Peers.Quantiles(falseAlarms);
        for (CurveSet set : sets) {
            set.of(first).ifPresent(one -> set.of(second).ifPresent(other -> add(one, other)));
        }
        spreads.values().forEach(spread -> spread.calibrate(falseAlarms / spreads.size()));
    }

    List<Gap> gaps() {
        return parts.stream()
                .flatMap(part -> gaps(part.first, part.second, part.evidence).stream())
                .toList();
    }

    /** {@code evidence} is of the second curve's time over the first's. */
    static List<Gap> gaps(Curve first, Curve second, RatioEvidence evidence) {
        return evidence.gaps().stream()
                .map(range -> {
                    Ratio ratio = evidence.over(range);
                    Curve faster = ratio.log() > 0 ? first : second;
                    Curve slower = ratio.log() > 0 ? second : first;
                    return new Gap(
                            faster.party(),
                            slower.party(),
                            slower.series(),
                            evidence.sizes().get(range.from()),
                            evidence.sizes().get(range.to() - 1),
                            ratio.log() > 0 ? ratio : ratio.inverse(),
                            Gap.Basis.BETWEEN_GROUPS);
                })
                .toList();
    }

    /** The time of {@code second}, a curve of the second side, over the first side's. */
    Optional<Ratio> at(Curve second, long bytes) {
        return parts.stream()
                .filter(part -> part.second.source() == second.source()
                        && part.second.series().equals(second.series()))
                .flatMap(part -> {
                    int size = Collections.binarySearch(part.evidence.sizes(), bytes);
                    return size < 0 ? Stream.empty() : Stream.of(part.evidence.at(size));
                })
                .findFirst();
    }

    /** Empty if the sides have no point in common. */
    Optional<Sensitivity> sensitivity() {
        return parts.stream()
                .map(part -> new Sensitivity(Math.exp(part.evidence.visible()), fewestLaunches, assumed))
                .reduce(Sensitivity::and);
    }

    private void add(Curve first, Curve second) {
        List<Long> sizes = new ArrayList<>();
        List<List<RunGroup>> present = List.of();
        for (Point point : first.points()) {
            List<List<RunGroup>> here = List.of(first.launchesAt(point.bytes()), second.launchesAt(point.bytes()));
            if (here.stream().anyMatch(List::isEmpty)) {
                continue;
            }
            if (!sizes.isEmpty() && !here.equals(present)) {
                add(first, second, List.copyOf(sizes));
                sizes.clear();
            }
            present = here;
            sizes.add(point.bytes());
        }
        if (!sizes.isEmpty()) {
            add(first, second, sizes);
        }
    }

    private void add(Curve first, Curve second, List<Long> sizes) {
        double[][] ones = first.logTimes(sizes);
        double[][] others = second.logTimes(sizes);
        List<RunGroup> launches = Stream.of(first, second)
                .flatMap(curve -> curve.launchesAt(sizes.getFirst()).stream())
                .toList();
        fewestLaunches = Math.min(fewestLaunches, Math.min(ones.length, others.length));
        RatioEvidence evidence = ones.length > 1 && others.length > 1
                ? spreads.computeIfAbsent(launches, _ -> new LaunchSpread(ones.length, launches.size()))
                        .add(
                                sizes,
                                Stream.concat(Arrays.stream(ones), Arrays.stream(others))
                                        .toArray(double[][]::new))
                : withOneLaunch(sizes, ones, others, LaunchNoise.of(launches));
        parts.add(new Part(first, second, evidence));
    }

    /** The lone launch is taken to scatter as those of the other side do. */
    private RatioEvidence withOneLaunch(List<Long> sizes, double[][] ones, double[][] others, LaunchNoise noise) {
        boolean firstIsLone = ones.length == 1;
        double[] lone = firstIsLone ? ones[0] : others[0];
        double[][] rest = firstIsLone ? others : ones;
        if (rest.length < Peers.ENOUGH) {
            assumed.add(noise);
        }
        List<Ratio> ratios = new ArrayList<>();
        for (int size = 0; size < sizes.size(); size++) {
            // The other side may be other hardware, so a few of its launches say little of this one's noise.
            Peers peers = new Peers(quantiles, noise.ratioAt(sizes.get(size)), true);
            for (double[] launch : rest) {
                peers.add(launch[size]);
            }
            Ratio ratio = peers.ratioOf(lone[size]);
            ratios.add(firstIsLone ? ratio.inverse() : ratio);
        }
        return new SizeBySize(sizes, ratios).allowingForScatter();
    }
}
