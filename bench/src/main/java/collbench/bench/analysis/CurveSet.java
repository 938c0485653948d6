package collbench.bench.analysis;

import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Curves of one collective that are shown side by side. The first is the reference. */
public record CurveSet(List<Curve> curves) {
    /** Two launches differ by this much unprovoked, so a smaller lead is none. */
    private static final double LEVEL = 1.03;

    private static final double LEAST_OUTLIER = Math.log(1.05);
    private static final int OUTLIER_SIZES = 3;

    public Curve reference() {
        return curves.getFirst();
    }

    /** "all_reduce (float, sum, out of place)", without what the curves do not share. */
    public String title() {
        Series first = reference().series();
        Series shared = new Series(
                first.collective(),
                values(Series::algorithm).size() == 1 ? first.algorithm() : "",
                values(Series::type).size() == 1 ? first.type() : "",
                values(Series::op).size() == 1 ? first.op() : "",
                first.root(),
                first.inPlace());
        return shared.toString();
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

    /** Why these curves are not like for like, beyond what their set-ups say. */
    public List<String> unfairness() {
        List<String> warnings = new ArrayList<>();
        if (values(Series::type).size() > 1) {
            warnings.add("the data types differ (" + String.join(" against ", values(Series::type)) + ")");
        }
        if (values(Series::op).size() > 1 && reference().series().collective().contains("reduce")) {
            warnings.add("the reductions differ (" + String.join(" against ", values(Series::op)) + ")");
        }
        return warnings;
    }

    private List<String> values(Function<Series, String> part) {
        return curves.stream()
                .map(curve -> part.apply(curve.series()))
                .distinct()
                .toList();
    }

    /** Who is fastest over which sizes. The lead passes only to a curve that is clearly ahead of the one that had it. */
    public String lead() {
        List<Long> shared = sharedSizes(curves);
        List<String> spans = new ArrayList<>();
        Curve leader = null;
        int from = 0;
        for (int i = 0; i < shared.size(); i++) {
            long bytes = shared.get(i);
            List<Curve> ranking = curves.stream()
                    .sorted(Comparator.comparingDouble(curve -> curve.timeUsAt(bytes)))
                    .toList();
            Curve rival = leader == null ? ranking.get(1) : leader;
            if (rival.timeUsAt(bytes) > LEVEL * ranking.getFirst().timeUsAt(bytes)) {
                if (i > from) {
                    spans.add(span(leader, shared.get(from), shared.get(i - 1)));
                }
                leader = ranking.getFirst();
                from = i;
            }
        }
        if (shared.isEmpty()) {
            return "no size is common to all";
        }
        spans.add(span(leader, shared.get(from), shared.getLast()));
        return String.join("; ", spans);
    }

    private static String span(@Nullable Curve leader, long fromBytes, long toBytes) {
        return (leader == null ? "no clear lead" : leader.name() + " leads")
                + (fromBytes == toBytes ? " at " : " from ")
                + Words.sizes(fromBytes, toBytes);
    }

    /** Each curve against the reference at the smallest and the largest size that they share. */
    public List<String> ends() {
        List<String> sentences = new ArrayList<>();
        for (Curve curve : curves.subList(1, curves.size())) {
            List<Long> shared = sharedSizes(List.of(reference(), curve));
            if (!shared.isEmpty()) {
                sentences.add(Stream.of(shared.getFirst(), shared.getLast())
                        .distinct()
                        .map(bytes -> String.format(
                                Locale.ROOT, "%.2f times as fast at %s", speedRatio(curve, bytes), Sizes.format(bytes)))
                        .collect(Collectors.joining(
                                " and ",
                                curve.name() + " is ",
                                ", against " + reference().name())));
            }
        }
        return sentences;
    }

    /** Among three or more of one set-up, those that stand far outside the others over several adjacent sizes. */
    public List<String> outliers() {
        List<String> outliers = new ArrayList<>();
        for (Curve curve : curves) {
            List<Curve> peers = curves.stream()
                    .filter(other -> !other.source().equals(curve.source())
                            && other.series().equals(curve.series())
                            && other.source().setup().equals(curve.source().setup()))
                    .toList();
            if (peers.size() >= 2) {
                outlier(curve, peers).ifPresent(outliers::add);
            }
        }
        return outliers;
    }

    private Optional<String> outlier(Curve curve, List<Curve> peers) {
        List<Long> sizes =
                sharedSizes(Stream.concat(peers.stream(), Stream.of(curve)).toList());
        double[] gaps =
                sizes.stream().mapToDouble(bytes -> gap(curve, peers, bytes)).toArray();
        int bestFrom = 0;
        int bestTo = 0;
        int from = 0;
        for (int to = 1; to <= gaps.length; to++) {
            if (gaps[to - 1] == 0) {
                from = to;
            } else if (gaps[to - 1] * gaps[from] < 0) {
                from = to - 1;
            }
            if (to - from > bestTo - bestFrom) {
                bestFrom = from;
                bestTo = to;
            }
        }
        if (bestTo - bestFrom < Math.clamp(gaps.length, 1, OUTLIER_SIZES)) {
            return Optional.empty();
        }
        Set<String> hosts = curve.source().ranksByHost().keySet();
        return Optional.of(curve.name() + (hosts.isEmpty() ? "" : " (" + Words.some(hosts) + ")") + " is an outlier: "
                + Words.change(Math.exp(Robust.median(Arrays.copyOfRange(gaps, bestFrom, bestTo))))
                + " than the other " + peers.size() + ", " + Words.sizes(sizes.get(bestFrom), sizes.get(bestTo - 1)));
    }

    /** The logarithm of the curve's time over its peers', or 0 unless that is far more than they differ by. */
    private static double gap(Curve curve, List<Curve> peers, long bytes) {
        double[] times = peers.stream()
                .mapToDouble(peer -> Math.log(peer.timeUsAt(bytes)))
                .toArray();
        // Among many, one outlier must not hide another.
        double share = peers.size() < 5 ? 0 : 0.25;
        double width = Robust.quantile(times, 1 - share) - Robust.quantile(times, share);
        double gap = Math.log(curve.timeUsAt(bytes)) - Robust.median(times);
        return Math.abs(gap) > Math.max(LEAST_OUTLIER, 3 * width) ? gap : 0;
    }

    private static List<Long> sharedSizes(List<Curve> some) {
        return some.getFirst().points().stream()
                .map(Point::bytes)
                .filter(bytes -> some.stream().noneMatch(curve -> Double.isNaN(curve.timeUsAt(bytes))))
                .toList();
    }
}
