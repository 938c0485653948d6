package collbench.bench.experiment.locate;

import collbench.bench.experiment.locate.Meetings.Meeting;
import collbench.bench.experiment.locate.PairBaseline.Reading;
import collbench.core.result.Survey;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.ArithmeticUtils;

/**
 * Times pairs of hosts, and knows which were slow. When two hosts meet, each rank exchanges with the same local rank of
 * the other, which on a fabric with rails is on the same rail. All local ranks always take part, since ranks that share an
 * adapter would look fast one at a time.
 */
final class NetworkSurvey {
    static final String WHERE = "between hosts";

    private static final int ROUNDS_WITHIN_LEAVES = 4;

    /** Pairs that should take the same time. Local ranks may differ by design, and so may near and far hosts. */
    private record Like(int tier, int localRank) {}

    final Meetings meetings;
    final int localRanks;
    final int sizes;

    private final Search search;
    private final Layout layout;
    /** The local ranks that exchange at once. It is the same for all hosts, so that each bears the same load. */
    private final int lanes;

    /** A tier holds the pairs that are compared with each other, and begins at a distance in the tree. */
    private final List<Integer> tiers;

    private final PairBaseline baseline;
    /** For each tier. These arrays, and all of a meeting, have a value for each {@link #slot}. */
    private final List<double[]> typicalUs = new ArrayList<>();

    private final List<double[]> limits = new ArrayList<>();
    private final List<float[]> timesUs = new ArrayList<>();
    private final List<BitSet> slow = new ArrayList<>();

    /** Measures a sample of the pairs, and learns from it what is typical. */
    NetworkSurvey(Search search) {
        this.search = search;
        this.layout = search.layout;
        this.meetings = new Meetings(layout.hosts());
        this.sizes = search.sizesBytes.size();
        this.lanes = layout.rankCounts().min().orElseThrow();
        this.localRanks = Math.ceilDiv(layout.rankCounts().max().orElseThrow(), lanes) * lanes;
        List<List<RankPair>> rounds = Tournament.among(layout.hosts(), false);
        // A sample of many hosts has few neighbours, and only they tell a slow host from its uplink.
        if (layout.hosts() > Tournament.ALL_PAIRS_UP_TO
                && !search.tree.uplinks().isEmpty()) {
            rounds.addAll(Tournament.within(search.tree.leaves(), ROUNDS_WITHIN_LEAVES, 0));
        }
        for (List<RankPair> round : rounds) {
            if (meetings.addRound(round).isEmpty()) {
                meetings.repeat(round);
            }
        }
        this.tiers = findTiers();
        this.baseline = search.survey(
                rounds.stream()
                        .flatMap(round -> IntStream.range(0, localRanks / lanes).mapToObj(turn -> turn(round, turn)))
                        .toList(),
                WHERE,
                _ -> true);
        for (int tier = 0; tier < tiers.size(); tier++) {
            typicalUs.add(new double[localRanks * sizes]);
            limits.add(new double[localRanks * sizes]);
            for (int slot = 0; slot < localRanks * sizes; slot++) {
                typicalUs.getLast()[slot] = baseline.typicalUs(like(tier, slot / sizes), slot % sizes);
                limits.getLast()[slot] = baseline.limit(like(tier, slot / sizes), slot % sizes);
            }
        }
        IntStream.range(0, localRanks * sizes).forEach(_ -> slow.add(new BitSet()));
        for (Meeting meeting : meetings.all()) {
            float[] times = new float[localRanks * sizes];
            for (int slot = 0; slot < times.length; slot++) {
                times[slot] = (float) baseline.timeUs(reading(meeting.hosts(), slot / sizes), slot % sizes);
            }
            keep(meeting, times);
        }
    }

    /** Measures those of the pairs that have not met yet, and gives the number of rounds that took. */
    int extend(List<List<RankPair>> rounds, String purpose) {
        List<List<Meeting>> fresh = rounds.stream()
                .map(meetings::addRound)
                .filter(round -> !round.isEmpty())
                .toList();
        for (int round = 0; round < fresh.size(); round++) {
            List<float[]> times = measure(fresh.get(round), purpose + ", " + (round + 1) + " of " + fresh.size());
            for (int i = 0; i < times.size(); i++) {
                keep(fresh.get(round).get(i), times.get(i));
            }
            search.advanced(round + 1, fresh.size(), purpose);
        }
        return fresh.size();
    }

    /** Measures meetings of one round again. Each keeps the slower of its times. */
    void keepSlower(List<Meeting> round, String purpose) {
        meetings.repeat(round.stream().map(Meeting::hosts).toList());
        List<float[]> again = measure(round, purpose);
        for (int i = 0; i < round.size(); i++) {
            float[] times = timesUs.get(round.get(i).index());
            for (int slot = 0; slot < times.length; slot++) {
                times[slot] = Math.max(times[slot], again.get(i)[slot]);
            }
            judge(round.get(i), times);
        }
    }

    /** The times of meetings that have no host in common. It takes one turn, unless some hosts have more ranks. */
    List<float[]> measure(List<Meeting> round, String purpose) {
        List<float[]> times =
                round.stream().map(_ -> new float[localRanks * sizes]).toList();
        for (int first = 0; first < localRanks; first += lanes) {
            List<RankPair> pairs = new ArrayList<>();
            for (int i = 0; i < round.size() * lanes; i++) {
                pairs.add(ranks(round.get(i / lanes).hosts(), first + i % lanes));
            }
            List<double[]> measured = search.measure(pairs, purpose);
            for (int i = 0; i < pairs.size(); i++) {
                for (int size = 0; size < sizes; size++) {
                    times.get(i / lanes)[slot(first + i % lanes, size)] = (float) measured.get(i)[size];
                }
            }
        }
        return times;
    }

    int slot(int localRank, int size) {
        return localRank * sizes + size;
    }

    /** The indices of the meetings. */
    BitSet slow(int localRank, int size) {
        return slow.get(slot(localRank, size));
    }

    boolean wasFine(Meeting meeting) {
        return slow.stream().noneMatch(slowOnes -> slowOnes.get(meeting.index()));
    }

    int tiers() {
        return tiers.size();
    }

    int tier(RankPair hosts) {
        int distance = search.tree.distance(hosts);
        int tier = tiers.size() - 1;
        while (tier > 0 && tiers.get(tier) > distance) {
            tier--;
        }
        return tier;
    }

    double typicalUs(int tier, int localRank, int size) {
        return typicalUs.get(tier)[slot(localRank, size)];
    }

    /** That of the middle rail. */
    double typicalUs(int tier, int size) {
        return PairBaseline.quantile(
                IntStream.range(0, localRanks).mapToDouble(localRank -> typicalUs(tier, localRank, size)), 0.5);
    }

    double limit(int tier, int localRank, int size) {
        return limits.get(tier)[slot(localRank, size)];
    }

    RankPair ranks(RankPair hosts, int localRank) {
        return RankPair.of(layout.rank(hosts.low(), localRank), layout.rank(hosts.high(), localRank));
    }

    /** Each is made when it is asked for, since there may be millions. */
    List<Survey.Pair> pairs() {
        // Hosts with fewer ranks than others come to the same pair of ranks again.
        int[] cells = IntStream.range(0, meetings.all().size() * localRanks)
                .filter(cell -> {
                    RankPair hosts = meetings.all().get(cell / localRanks).hosts();
                    return cell % localRanks < lanes
                            || cell % localRanks
                                    < ArithmeticUtils.lcm(
                                            layout.ranks(hosts.low()).size(),
                                            layout.ranks(hosts.high()).size());
                })
                .toArray();
        return new AbstractList<>() {
            @Override
            public int size() {
                return cells.length;
            }

            @Override
            public Survey.Pair get(int index) {
                Meeting meeting = meetings.all().get(cells[index] / localRanks);
                int localRank = cells[index] % localRanks;
                return PairBaseline.pair(
                        ranks(meeting.hosts(), localRank),
                        sizes,
                        size -> timesUs.get(meeting.index())[slot(localRank, size)],
                        size -> typicalUs(tier(meeting.hosts()), localRank, size));
            }
        };
    }

    private void keep(Meeting meeting, float[] times) {
        timesUs.add(times);
        judge(meeting, times);
    }

    private void judge(Meeting meeting, float[] times) {
        int tier = tier(meeting.hosts());
        for (int slot = 0; slot < times.length; slot++) {
            if (times[slot] > typicalUs.get(tier)[slot] * limits.get(tier)[slot]) {
                slow.get(slot).set(meeting.index());
            }
        }
    }

    /** Pairs that nearly all share an uplink would set their own standard, so they join the nearer pairs. */
    private List<Integer> findTiers() {
        Map<Integer, List<RankPair>> byDistance = meetings.all().stream()
                .map(Meeting::hosts)
                .collect(Collectors.groupingBy(search.tree::distance, TreeMap::new, Collectors.toList()));
        List<Integer> starts = new ArrayList<>();
        byDistance.forEach((distance, pairs) -> {
            if (starts.isEmpty()
                    || search.tree.uplinks().stream().noneMatch(uplink -> nearlyAll(pairs, uplink::isCrossedBy))) {
                starts.add(distance);
            }
        });
        return starts;
    }

    private static boolean nearlyAll(List<RankPair> pairs, Predicate<RankPair> test) {
        return 4 * pairs.stream().filter(test).count() > 3L * pairs.size();
    }

    private List<Reading> turn(List<RankPair> round, int turn) {
        return round.stream()
                .flatMap(hosts -> IntStream.range(turn * lanes, (turn + 1) * lanes)
                        .mapToObj(localRank -> reading(hosts, localRank)))
                .toList();
    }

    private Reading reading(RankPair hosts, int localRank) {
        return new Reading(like(tier(hosts), localRank), ranks(hosts, localRank));
    }

    /** Two hosts have only their other local ranks to go by. */
    private Like like(int tier, int localRank) {
        return new Like(tier, layout.hosts() == 2 ? 0 : localRank);
    }
}
