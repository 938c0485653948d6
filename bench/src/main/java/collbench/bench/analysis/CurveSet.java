package collbench.bench.analysis;

import collbench.bench.results.Runs;
import collbench.core.collective.Barrier;
import collbench.core.collective.PingPong;
import collbench.core.result.Batches;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Curves of one collective that are shown side by side. The first is the reference. */
public record CurveSet(List<Curve> curves) {
    /** The parts of a set-up that change what a figure means. The others are what one compares to find out. */
    private static final List<String> MUST_BE_ALIKE = List.of(Setup.RANKS, Setup.NODES, Setup.SPLIT, Setup.TIMING);

    /** Where one batch gave no interval. */
    private static final double ONE_BATCH_MARGIN = Math.log(1.05);

    public Curve reference() {
        return curves.getFirst();
    }

    /** "all_reduce (float, sum, out of place)", without what the curves do not share. */
    public String title() {
        if (isPass()) {
            return "The whole pass (" + Passes.COLLECTIVE + ")";
        }
        Series first = reference().series();
        Series shared = new Series(
                first.collective(),
                values(Series::algorithm).size() == 1 ? first.algorithm() : "",
                values(Series::type).size() == 1 ? first.type() : "",
                values(Series::op).size() == 1 ? first.op() : "",
                first.root(),
                first.inPlace(),
                first.groups());
        return shared.toString();
    }

    public boolean isPass() {
        return reference().series().isPass();
    }

    /** A replay has only the sizes of its workload, and so neither a latency nor a peak. */
    public boolean isReplayed() {
        return isPass()
                || curves.stream().flatMap(curve -> curve.points().stream()).allMatch(point -> point.calls() != null);
    }

    /** Every size that some curve has, rising. */
    public List<Long> sizes() {
        TreeSet<Long> sizes = new TreeSet<>();
        for (int i = 0; i < curves.size(); i++) {
            List<Curve> before = curves.subList(0, i);
            curves.get(i).points().stream()
                    .map(Point::bytes)
                    .filter(bytes ->
                            before.stream().allMatch(curve -> curve.at(bytes).isEmpty()))
                    .forEach(sizes::add);
        }
        return List.copyOf(sizes);
    }

    /** Above 1 where {@code curve} is faster than the reference; NaN where either lacks the size. */
    public double speedRatio(Curve curve, long bytes) {
        return reference().timeUsAt(bytes) / curve.timeUsAt(bytes);
    }

    Optional<Curve> of(Side side) {
        return curves.stream().filter(curve -> curve.source().equals(side)).findFirst();
    }

    /** With no more curves than can be told apart. */
    public CurveSet shown() {
        return new CurveSet(curves.subList(0, Math.min(curves.size(), Grouping.MOST_SIDES)));
    }

    /** A gap in one of these curves. */
    public boolean has(Gap gap) {
        return curves.stream()
                .anyMatch(curve -> curve.series().equals(gap.series())
                        && (gap.basis() != Gap.Basis.BETWEEN_GROUPS
                                || curve.name().equals(gap.slower().name())));
    }

    /** What makes these curves no like-for-like comparison: for each such thing, the values and who has each. */
    public Map<String, Map<String, List<String>>> unfairness() {
        Map<String, Function<Curve, Stream<String>>> things = new LinkedHashMap<>();
        MUST_BE_ALIKE.forEach(part -> things.put(
                part,
                curve -> curve.launches().stream().map(launch -> launch.setup().part(part))));
        // These two never look at an element, and OSU counts theirs in bytes.
        if (!List.of(Barrier.LABEL, PingPong.LABEL)
                .contains(Runs.commonName(reference().series().collective()))) {
            things.put("data type", curve -> Stream.of(curve.series().type()));
        }
        if (reference().series().collective().contains("reduce")) {
            things.put("reduction", curve -> Stream.of(curve.series().op()));
        }
        Map<String, Map<String, List<String>>> unfair = new LinkedHashMap<>();
        things.forEach((thing, valuesOf) -> {
            Map<String, List<String>> holders = new LinkedHashMap<>();
            curves.forEach(curve -> valuesOf.apply(curve)
                    .distinct()
                    .forEach(value -> holders.computeIfAbsent(
                                    value.isEmpty() ? Setup.NOT_STATED : value, _ -> new ArrayList<>())
                            .add(curve.name())));
            if (holders.size() > 1) {
                unfair.put(thing, holders);
            }
        });
        return unfair;
    }

    /** The algorithms of one launch share its noise, so only that of their batches is left. */
    List<Gap> gapsWithinLaunch() {
        List<Gap> gaps = new ArrayList<>();
        for (int i = 0; i < curves.size(); i++) {
            for (Curve second : curves.subList(i + 1, curves.size())) {
                Curve first = curves.get(i);
                if (!first.launches().equals(second.launches())) {
                    continue;
                }
                List<Long> sizes = sizes().stream()
                        .filter(bytes -> first.timeUsAt(bytes) > 0 && second.timeUsAt(bytes) > 0)
                        .toList();
                List<Ratio> ratios = sizes.stream()
                        .map(bytes -> new Ratio(
                                Math.log(second.timeUsAt(bytes) / first.timeUsAt(bytes)),
                                Math.hypot(batchMargin(first, bytes), batchMargin(second, bytes))))
                        .toList();
                gaps.addAll(SidePair.gaps(first, second, new SizeBySize(sizes, ratios)));
            }
        }
        return gaps;
    }

    private static double batchMargin(Curve curve, long bytes) {
        Batches batches = curve.at(bytes).orElseThrow().batches();
        return batches == null || batches.lowUs() == null || batches.highUs() == null
                ? ONE_BATCH_MARGIN
                : Math.log(batches.highUs() / batches.lowUs()) / 2;
    }

    private List<String> values(Function<Series, String> part) {
        return curves.stream()
                .map(curve -> part.apply(curve.series()))
                .distinct()
                .toList();
    }
}
