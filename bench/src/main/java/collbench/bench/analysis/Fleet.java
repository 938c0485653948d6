package collbench.bench.analysis;

import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Nodes, or runs, of one kind, each held against its peers. The work is linear in their number. */
public final class Fleet {
    static final int LEAST = 3;

    /** The other end of a member's gaps. */
    public static final Party PEERS = new Party("its peers", List.of(), List.of());

    private static final double FALSE_ALARMS = 0.01;

    /** {@code logTimes} has a value, or NaN, for each key. */
    @SuppressWarnings("ArrayRecordComponent") // Members are never compared.
    private record Member(Party party, List<PointKey> keys, double[] logTimes) {}

    private final List<Member> members;
    private final LaunchNoise noise;
    private final boolean mayJump;
    private final Peers.Quantiles quantiles;
    private final List<Gap> gaps = new ArrayList<>();
    private final Set<LaunchNoise> assumed = EnumSet.noneOf(LaunchNoise.class);
    private double visible = Double.NaN;

    private Fleet(List<Member> members, LaunchNoise noise) {
        this.members = members;
        this.noise = noise;
        // Runs on the same hosts are launches of one command, and on the host those jump.
        mayJump = noise == LaunchNoise.HOST
                && members.stream()
                                .map(member -> member.party.hosts())
                                .distinct()
                                .count()
                        == 1;
        quantiles = new Peers.Quantiles(FALSE_ALARMS / members.size());
        logTimesBySeries().forEach(this::judge);
        gaps.sort(Gap.WORST_FIRST);
    }

    static Fleet ofNodes(List<Side> nodes) {
        return new Fleet(
                nodes.stream().map(Fleet::member).toList(),
                LaunchNoise.of(
                        nodes.stream().flatMap(node -> node.launches().stream()).toList()));
    }

    /** The gaps of those runs of one set-up that are slower than the others. */
    public static List<Gap> slowRuns(List<RunSummary> runs) {
        if (runs.size() < LEAST) {
            return List.of();
        }
        List<Member> members = runs.stream()
                .map(run -> new Member(
                        new Party(
                                String.valueOf(run.file().getFileName()),
                                List.copyOf(run.ranksByHost.keySet()),
                                List.of(run.file())),
                        run.keys(),
                        run.logs(Metric.TIME)))
                .toList();
        RunSummary last = runs.getLast();
        return new Fleet(members, LaunchNoise.of(last.setup(), last.circumstances.getOrDefault("tool", "")))
                .gaps.stream()
                        .filter(gap -> gap.basis() == Gap.Basis.SLOWER_THAN_PEERS)
                        .toList();
    }

    List<Gap> gaps() {
        return gaps;
    }

    /** Those that are slower or faster than their peers, the worst first. */
    List<Party> outliers() {
        return gaps.stream().map(Gap::subject).distinct().toList();
    }

    /** For each member, the collectives that most others have and it lacks. One with no points at all has failed. */
    Map<Party, List<String>> unmeasured() {
        Map<Party, Set<String>> measured = new LinkedHashMap<>();
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Member member : members) {
            Set<String> own = member.keys.stream()
                    .map(key -> key.series().collective())
                    .collect(Collectors.toCollection(LinkedHashSet::new));
            own.forEach(collective -> counts.merge(collective, 1, Integer::sum));
            if (!own.isEmpty()) {
                measured.put(member.party, own);
            }
        }
        counts.values().removeIf(count -> 2 * count <= measured.size());
        Map<Party, List<String>> unmeasured = new LinkedHashMap<>();
        measured.forEach((party, own) -> unmeasured.put(
                party,
                counts.keySet().stream()
                        .filter(collective -> !own.contains(collective))
                        .toList()));
        unmeasured.values().removeIf(List::isEmpty);
        return unmeasured;
    }

    Optional<Sensitivity> sensitivity() {
        return Double.isNaN(visible) ? Optional.empty() : Optional.of(new Sensitivity(Math.exp(visible), 1, assumed));
    }

    private static Member member(Side node) {
        List<PointKey> keys = new ArrayList<>();
        DoubleStream.Builder logTimes = DoubleStream.builder();
        for (Curve curve : node.curves()) {
            for (Point point : curve.points()) {
                keys.add(new PointKey(curve.series(), point.bytes()));
                logTimes.add(Math.log(RunGroup.timeUs(point)));
            }
        }
        return new Member(node.party(), keys, logTimes.build().toArray());
    }

    /** For each series and size, a value or NaN for each member. */
    private Map<Series, SortedMap<Long, double[]>> logTimesBySeries() {
        Map<PointKey, double[]> byKey = new LinkedHashMap<>();
        for (int index = 0; index < members.size(); index++) {
            Member member = members.get(index);
            for (int point = 0; point < member.logTimes.length; point++) {
                byKey.computeIfAbsent(
                                        member.keys.get(point),
                                        _ -> DoubleStream.generate(() -> Double.NaN)
                                                .limit(members.size())
                                                .toArray())[index] =
                        member.logTimes[point];
            }
        }
        Map<Series, SortedMap<Long, double[]>> bySeries = new LinkedHashMap<>();
        byKey.forEach((key, logTimes) -> {
            if (Robust.count(logTimes) > 1) {
                bySeries.computeIfAbsent(key.series(), _ -> new TreeMap<>()).put(key.bytes(), logTimes);
            }
        });
        return bySeries;
    }

    private void judge(Series series, SortedMap<Long, double[]> logTimesBySize) {
        List<Long> allSizes = List.copyOf(logTimesBySize.keySet());
        List<double[]> logTimes = List.copyOf(logTimesBySize.values());
        List<Peers> peers = IntStream.range(0, allSizes.size())
                .mapToObj(size -> peersAmong(logTimes.get(size), allSizes.get(size)))
                .toList();
        // A member that is among the peers widens their margin, so the margin of all is no narrower than its own.
        double here = new SizeBySize(
                        allSizes, peers.stream().map(some -> some.ratioOf(0)).toList())
                .visible();
        visible = Double.isNaN(visible) ? here : Math.max(visible, here);
        for (int index = 0; index < members.size(); index++) {
            List<Long> sizes = new ArrayList<>();
            List<Ratio> ratios = new ArrayList<>();
            for (int size = 0; size < allSizes.size(); size++) {
                double logTime = logTimes.get(size)[index];
                if (!Double.isNaN(logTime)) {
                    sizes.add(allSizes.get(size));
                    ratios.add(peers.get(size).ratioOf(logTime));
                }
            }
            addGaps(members.get(index).party, series, new SizeBySize(sizes, ratios));
        }
    }

    private void addGaps(Party member, Series series, RatioEvidence evidence) {
        for (IndexRange range : evidence.gaps()) {
            Ratio ratio = evidence.over(range);
            long fromBytes = evidence.sizes().get(range.from());
            long toBytes = evidence.sizes().get(range.to() - 1);
            gaps.add(
                    ratio.log() > 0
                            ? new Gap(PEERS, member, series, fromBytes, toBytes, ratio, Gap.Basis.SLOWER_THAN_PEERS)
                            : new Gap(
                                    member,
                                    PEERS,
                                    series,
                                    fromBytes,
                                    toBytes,
                                    ratio.inverse(),
                                    Gap.Basis.FASTER_THAN_PEERS));
        }
    }

    /**
     * A forward search: from a member of the fastest quarter, take in the nearest other one for as long as it fits. So
     * slow members cannot hide each other, even where they are half of all.
     */
    private Peers peersAmong(double[] logTimes, long bytes) {
        double[] sorted =
                Arrays.stream(logTimes).filter(time -> !Double.isNaN(time)).toArray();
        Arrays.sort(sorted);
        Peers peers = new Peers(quantiles, noise.ratioAt(bytes), mayJump);
        int above = (sorted.length - 1) / 4;
        int below = above - 1;
        peers.add(sorted[above++]);
        while (peers.count() < sorted.length) {
            boolean down = above == sorted.length
                    || (below >= 0
                            && -peers.ratioOf(sorted[below]).log()
                                    < peers.ratioOf(sorted[above]).log());
            double next = down ? sorted[below--] : sorted[above++];
            // The nearest few agree better than the whole does, so until half are in, their spread excludes nobody.
            boolean fits = peers.ratioOf(next).certain() <= 0
                    || (2 * peers.count() < sorted.length && peers.couldBeNoise(next));
            if (!fits) {
                break;
            }
            peers.add(next);
        }
        if (peers.count() == 1 || (mayJump && peers.count() < Peers.ENOUGH)) {
            assumed.add(noise);
        }
        return peers;
    }
}
