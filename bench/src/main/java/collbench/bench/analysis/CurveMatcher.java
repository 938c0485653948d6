package collbench.bench.analysis;

import collbench.bench.results.Runs;
import collbench.core.BenchException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds the curves of several sides that belong side by side. */
final class CurveMatcher {
    private static final int WORST_MISMATCH = 8 + 4 + 2 + 1;

    private CurveMatcher() {}

    /** A lone side's algorithms are set beside each other. */
    static List<CurveSet> match(List<Side> sides) {
        List<List<Curve>> groups = new ArrayList<>();
        if (sides.size() == 1) {
            groups.addAll(byAlgorithm(sides.getFirst().curves()));
        } else {
            sides.forEach(side -> place(side, groups));
            groups.forEach(CurveMatcher::requireSizesAlike);
        }
        return groups.stream().map(CurveSet::new).toList();
    }

    private static Collection<List<Curve>> byAlgorithm(List<Curve> curves) {
        boolean several = curves.stream()
                        .map(curve -> curve.series().algorithm())
                        .distinct()
                        .count()
                > 1;
        Map<Series, List<Curve>> groups = new LinkedHashMap<>();
        for (Curve curve : curves) {
            Series series = curve.series();
            groups.computeIfAbsent(
                            new Series(
                                    series.collective(),
                                    "",
                                    series.type(),
                                    series.op(),
                                    series.root(),
                                    series.inPlace(),
                                    series.groups()),
                            _ -> new ArrayList<>())
                    .add(several ? curve.named(series.algorithm()) : curve);
        }
        return groups.values();
    }

    /** Pairs a side's curves with the groups so far, the best matches first. What is left over starts a group. */
    private static void place(Side side, List<List<Curve>> groups) {
        List<Curve> unplaced = new ArrayList<>(side.curves());
        for (int allowed = 0; allowed <= WORST_MISMATCH; allowed++) {
            for (List<Curve> group : groups) {
                for (int i = 0; i < unplaced.size() && !group.getLast().source().equals(side); i++) {
                    if (mismatch(group.getFirst().series(), unplaced.get(i).series()) <= allowed) {
                        group.add(labelled(unplaced.remove(i), group.getFirst()));
                    }
                }
            }
        }
        unplaced.forEach(curve -> groups.add(new ArrayList<>(List.of(curve))));
    }

    private static Curve labelled(Curve curve, Curve reference) {
        String algorithm = curve.series().algorithm();
        String label = " (" + algorithm + ")";
        boolean named = curve.name().equals(algorithm) || curve.name().endsWith(label);
        return named || algorithm.equals(reference.series().algorithm()) ? curve : curve.named(curve.name() + label);
    }

    private static int mismatch(Series first, Series second) {
        if (!Runs.commonName(first.collective()).equals(Runs.commonName(second.collective()))
                || first.inPlace() != second.inPlace()
                || !Objects.equals(first.groups(), second.groups())) {
            return Integer.MAX_VALUE;
        }
        return (first.type().equals(second.type()) ? 0 : 8)
                + (first.op().equals(second.op()) ? 0 : 4)
                + (first.algorithm().equals(second.algorithm()) ? 0 : 2)
                + (first.root() == second.root() ? 0 : 1);
    }

    private static void requireSizesAlike(List<Curve> group) {
        List<Curve> perRank = group.stream()
                .filter(curve -> Runs.lacksRanksForSizes(
                        curve.launches().getFirst().runs().getFirst(),
                        curve.series().collective()))
                .toList();
        if (!perRank.isEmpty() && perRank.size() < group.size()) {
            throw BenchException.badInput(
                    perRank.getFirst().launches().getFirst().file() + ": OSU's size for "
                            + group.getFirst().series().collective()
                            + " is one rank's share, and the log does not say how many ranks ran; give --ranks");
        }
    }
}
