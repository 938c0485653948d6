package collbench.bench.experiment.locate;

import collbench.bench.engine.RankList;
import collbench.bench.experiment.locate.Meetings.Meeting;
import collbench.bench.text.Words;
import collbench.core.result.Survey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The search on the network: it surveys, suspects the fewest parts that explain the slow pairs, and retests those. */
final class BetweenHosts {
    private static final int MOST_INTRODUCTIONS = 3;
    private static final int SMALL_SIDE = 3;

    private final Search search;
    private final int hosts;
    private final NetworkSurvey survey;

    BetweenHosts(Search search) {
        this.search = search;
        this.hosts = search.layout.hosts();
        this.survey = new NetworkSurvey(search);
    }

    List<Survey.Pair> run() {
        if (hosts > 2 || survey.localRanks > 1) {
            search.markJudged();
        }
        if (hosts == 2) {
            search.warnings.add(
                    "two hosts have no third to be compared with, so neither can be blamed for the network");
        }
        if (search.allPairs) {
            survey.extend(Tournament.among(hosts, true), "of the other pairs");
        } else if (search.tree.uplinks().isEmpty()) {
            introduceSlowHosts();
        }
        recheckSmallSides();
        List<Claim> claims = slowRails();
        claims.addAll(cover());
        new Retests(survey).settle(claims);
        search.blame.network(
                claims.stream().filter(claim -> claim.suspicion().confirmed()).toList(), survey.localRanks);
        compareTiers();
        return survey.pairs();
    }

    /** In a sample, the hosts behind one slow uplink look slow one by one, or in several groups, until they meet. */
    private void introduceSlowHosts() {
        for (int attempt = 1; attempt <= MOST_INTRODUCTIONS; attempt++) {
            Set<Integer> strangers = new TreeSet<>();
            covers().forEach(cover -> {
                cover.slowEnds().forEach(strangers::add);
                List<BitSet> sides = cover.sides();
                if (sides.size() > 2 || (sides.size() == 2 && !strangers.isEmpty())) {
                    sides.forEach(side -> side.stream().limit(2).forEach(strangers::add));
                }
            });
            if (survey.extend(
                            Tournament.within(List.of(List.copyOf(strangers)), Tournament.ALL_PAIRS_UP_TO - 1, attempt),
                            "among slow hosts")
                    == 0) {
                return;
            }
            recheckSmallSides();
        }
    }

    /** One lucky reading must not make a side of two slow hosts. */
    private void recheckSmallSides() {
        covers().flatMap(cover -> cover.sides().stream().skip(1))
                .filter(side -> side.cardinality() <= SMALL_SIDE)
                .flatMap(side -> side.stream()
                        .boxed()
                        .flatMap(host -> survey.meetings
                                .of(host)
                                .filter(meeting -> side.get(meeting.hosts().other(host)))))
                .filter(meeting -> !survey.meetings.wasRepeated(meeting))
                .distinct()
                .collect(Collectors.groupingBy(Meeting::round, TreeMap::new, Collectors.toList()))
                .values()
                .forEach(round -> survey.keepSlower(round, "retesting hosts that seem to share an uplink"));
    }

    /** For each local rank and size, with nothing explained yet. */
    private Stream<Cover> covers() {
        return IntStream.range(0, survey.localRanks * survey.sizes)
                .mapToObj(slot -> cover(slot / survey.sizes, slot % survey.sizes, new BitSet()));
    }

    private List<Claim> cover() {
        List<Claim> claims = new ArrayList<>();
        Set<Part.Uplink> known = new LinkedHashSet<>(search.tree.uplinks());
        for (int localRank = 0; localRank < survey.localRanks; localRank++) {
            BitSet explained = new BitSet();
            // The largest size is the steadiest, and what it explains needs no second cause at a smaller one.
            for (int size = survey.sizes - 1; size >= 0; size--) {
                for (Claim claim : cover(localRank, size, explained).claims(known)) {
                    claims.add(claim);
                    if (claim.part() instanceof Part.Uplink uplink) {
                        known.add(uplink);
                    }
                }
            }
        }
        return claims;
    }

    private Cover cover(int localRank, int size, BitSet explained) {
        return new Cover(survey.meetings, survey.slow(localRank, size), explained, localRank, size);
    }

    /** A rail that is slow on every host passes for typical among its own pairs, so it is held against the others. */
    private List<Claim> slowRails() {
        List<Claim> claims = new ArrayList<>();
        int size = survey.sizes - 1;
        for (int rail = 0; rail < survey.localRanks; rail++) {
            for (int tier = survey.tiers() - 1; tier >= 0; tier--) {
                if (survey.typicalUs(tier, rail, size)
                        > survey.typicalUs(tier, size) * survey.limit(tier, rail, size)) {
                    claims.add(Claim.of(new Part.Rail(), Suspicion.ofShared(rail, size), inTier(tier), _ -> true));
                    break;
                }
            }
        }
        if (claims.size() > 1 && 2 * claims.size() >= survey.localRanks) {
            search.warnings.add("on most hosts, local ranks "
                    + RankList.ranges(claims.stream()
                            .map(claim -> claim.suspicion().localRank)
                            .toList())
                    + " are slower than the others. So many may differ by design, and are not blamed: look at how"
                    + " ranks are bound to adapters, and at those rails' switches");
            claims.clear();
        }
        return claims;
    }

    private List<Meeting> inTier(int tier) {
        return survey.meetings.all().stream()
                .filter(meeting -> survey.tier(meeting.hosts()) == tier)
                .toList();
    }

    private void compareTiers() {
        int size = survey.sizes - 1;
        double slowdown = survey.typicalUs(survey.tiers() - 1, size) / survey.typicalUs(0, size);
        if (slowdown > survey.limit(0, 0, size)) {
            search.warnings.add("the farthest hosts are all " + Words.change(slowdown)
                    + " with each other than those on one switch. No uplink is blamed for that, since an"
                    + " oversubscribed fabric is built so; if this one is not, most uplinks are slow");
        }
    }
}
