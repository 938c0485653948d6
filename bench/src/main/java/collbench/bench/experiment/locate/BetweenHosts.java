package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.RankList;
import collbench.bench.experiment.locate.PairBaseline.Reading;
import collbench.core.result.Suspect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The search on the network. When two hosts meet, each rank exchanges with the one in the same local rank of the other host,
 * which on a fabric with rails is on the same rail. A retest also uses all local ranks, since ranks that share an adapter
 * would look fast one at a time.
 */
final class BetweenHosts {
    private static final int MOST_CONTROLS = 8;
    /** Noise is in the controls' times too, so a wide allowance for it on top of them would count it twice. */
    private static final double MOST_OVER_CONTROLS = 2;
    /** A link is retested while at most this fraction of the hosts' number of links is, so that congestion clears. */
    private static final int HOSTS_PER_RETESTED_LINK = 8;

    private final Search search;
    private final Layout layout;
    /** The local ranks that exchange at once. It is the same for all hosts, so that each bears the same load. */
    private final int lanes;

    private final int localRanks;
    private final Random random = new Random(1);
    /** For each host, the meetings of the survey that it was in. */
    private final List<Set<RankPair>> meetings = new ArrayList<>();

    private final List<List<RankPair>> rounds;
    private final PairBaseline baseline;

    BetweenHosts(Search search) {
        this.search = search;
        this.layout = search.layout;
        this.lanes = layout.rankCounts().min().orElseThrow();
        this.localRanks = Math.ceilDiv(layout.rankCounts().max().orElseThrow(), lanes) * lanes;
        this.rounds = Tournament.among(layout.hosts(), search.allPairs);
        IntStream.range(0, layout.hosts()).forEach(_ -> meetings.add(new LinkedHashSet<>()));
        rounds.stream().flatMap(List::stream).forEach(hosts -> {
            meetings.get(hosts.low()).add(hosts);
            meetings.get(hosts.high()).add(hosts);
        });
        this.baseline = search.survey(
                rounds.stream().flatMap(round -> turns(round).stream()).toList(), "between hosts", _ -> true);
    }

    void run() {
        if (layout.hosts() > 2 || localRanks > 1) {
            search.markJudged();
        }
        if (layout.hosts() == 2) {
            search.warnings.add(
                    "two hosts have no third to be compared with, so neither can be blamed for the network");
        } else {
            findSlowEnds();
            compareRails();
        }
        findSlowLinks();
    }

    private void findSlowEnds() {
        Map<Integer, List<Suspicion>> suspicions = new LinkedHashMap<>();
        List<Integer> good = new ArrayList<>();
        for (int host = 0; host < layout.hosts(); host++) {
            for (int localRank = 0; localRank < localRanks; localRank++) {
                for (int size = 0; size < search.sizesBytes.size(); size++) {
                    if (Suspicion.pointsToEnd(
                            slowMeetings(host, localRank, size),
                            meetings.get(host).size())) {
                        suspicions.computeIfAbsent(host, _ -> new ArrayList<>()).add(Suspicion.ofEnd(localRank, size));
                    }
                }
            }
            if (!suspicions.containsKey(host)) {
                good.add(host);
            }
        }
        Collections.shuffle(good, random);
        for (int attempt = 0; suspicions.values().stream().anyMatch(BetweenHosts::anyOpen); attempt++) {
            retestEnds(suspicions, good, attempt);
        }
        suspicions.forEach(this::blameEnd);
    }

    /** Gives each open suspect a partner that is not suspected in the same local ranks, and another one at each attempt. */
    private void retestEnds(Map<Integer, List<Suspicion>> suspicions, List<Integer> good, int attempt) {
        List<RankPair> wanted = new ArrayList<>();
        List<Integer> suspects = new ArrayList<>();
        suspicions.forEach((host, ofHost) -> {
            if (anyOpen(ofHost)) {
                List<Integer> partners = good.isEmpty() ? others(host) : good;
                wanted.add(RankPair.of(host, partners.get((suspects.size() + attempt) % partners.size())));
                suspects.add(host);
            }
        });
        retest(wanted, i -> requireNonNull(suspicions.get(suspects.get(i))), layout.hosts(), good, "hosts");
    }

    /** Where every host is suspected of something, the others are still the best partners that there are. */
    private List<Integer> others(int host) {
        return IntStream.range(0, layout.hosts())
                .filter(other -> other != host)
                .boxed()
                .toList();
    }

    private void blameEnd(int host, List<Suspicion> suspicions) {
        Map<Integer, Suspicion> slowRanks = new HashMap<>();
        suspicions.stream()
                .filter(Suspicion::confirmed)
                .forEach(slow -> slowRanks.merge(
                        layout.rank(host, slow.localRank), slow, (one, other) -> Suspicion.worst(List.of(one, other))));
        search.blameRanks(
                host,
                slowRanks,
                slow -> "slow with " + slowMeetings(host, slow.localRank, slow.size) + " of "
                        + meetings.get(host).size() + " other hosts; with good partners " + evidence(slow));
    }

    private void findSlowLinks() {
        Map<RankPair, List<Suspicion>> suspicions = new LinkedHashMap<>();
        rounds.stream().flatMap(List::stream).distinct().forEach(hosts -> {
            for (int localRank = 0; localRank < localRanks; localRank++) {
                Reading pair = reading(hosts, localRank);
                for (int size = 0; size < search.sizesBytes.size(); size++) {
                    if (baseline.slow(pair, size) && !endBlamed(pair)) {
                        suspicions
                                .computeIfAbsent(hosts, _ -> new ArrayList<>())
                                .add(Suspicion.ofPair(localRank, size));
                    }
                }
            }
        });
        List<Integer> good = IntStream.range(0, layout.hosts())
                .filter(host -> layout.ranks(host).stream().noneMatch(search::blamed))
                .boxed()
                .toList();
        List<RankPair> open = new ArrayList<>(suspicions.keySet());
        while (!open.isEmpty()) {
            Collections.shuffle(open, random);
            int atOnce = Math.max(1, layout.hosts() / HOSTS_PER_RETESTED_LINK);
            retest(open, i -> requireNonNull(suspicions.get(open.get(i))), atOnce, good, "links");
            open.removeIf(hosts -> !anyOpen(requireNonNull(suspicions.get(hosts))));
        }
        suspicions.values().forEach(ofLink -> ofLink.removeIf(suspicion -> !suspicion.confirmed()));
        if (layout.hosts() > 2) {
            IntStream.range(0, layout.hosts()).forEach(host -> blameCommonEnd(host, suspicions));
        }
        suspicions.forEach(this::blameLink);
    }

    /** A slow host that noise has cleared comes back as a bundle of slow links. */
    private void blameCommonEnd(int host, Map<RankPair, List<Suspicion>> slowLinks) {
        Map<List<Integer>, List<Suspicion>> byRankAndSize = meetings.get(host).stream()
                .flatMap(hosts -> slowLinks.getOrDefault(hosts, List.of()).stream())
                .collect(Collectors.groupingBy(slow -> List.of(slow.localRank, slow.size)));
        blameEnd(
                host,
                byRankAndSize.values().stream()
                        .filter(links -> Suspicion.pointsToEnd(
                                links.size(), meetings.get(host).size()))
                        .map(Suspicion::worst)
                        .toList());
    }

    private boolean endBlamed(Reading pair) {
        return search.blamed(pair.ranks().low()) || search.blamed(pair.ranks().high());
    }

    private void blameLink(RankPair hosts, List<Suspicion> ofLink) {
        List<Suspicion> confirmed = ofLink.stream()
                .filter(slow -> !endBlamed(reading(hosts, slow.localRank)))
                .toList();
        if (confirmed.isEmpty()) {
            return;
        }
        List<Integer> ranks = confirmed.stream()
                .flatMap(slow ->
                        Stream.of(layout.rank(hosts.low(), slow.localRank), layout.rank(hosts.high(), slow.localRank)))
                .distinct()
                .sorted()
                .toList();
        Suspicion worst = Suspicion.worst(confirmed);
        search.blame(
                Suspect.Kind.LINK,
                List.of(hosts.low(), hosts.high()),
                ranks,
                worst,
                (localRanks > 1 ? "ranks " + RankList.ranges(ranks) + ": " : "")
                        + evidence(worst)
                        + (layout.hosts() > 2 ? "; both ends are fine with other hosts" : ""));
    }

    /** Measures each of {@code wanted} once, in as few rounds as have them disjoint. */
    private void retest(
            List<RankPair> wanted,
            IntFunction<List<Suspicion>> suspicions,
            int mostAtOnce,
            List<Integer> good,
            String what) {
        List<Integer> waiting =
                new ArrayList<>(IntStream.range(0, wanted.size()).boxed().toList());
        while (!waiting.isEmpty()) {
            Set<Integer> busy = new HashSet<>();
            List<Integer> taken = new ArrayList<>();
            for (int i : waiting) {
                if (taken.size() < mostAtOnce && occupy(busy, wanted.get(i))) {
                    taken.add(i);
                }
            }
            waiting.removeAll(new HashSet<>(taken));
            List<RankPair> controls = controls(good, busy);
            Map<Reading, double[]> times = new HashMap<>();
            List<RankPair> round = Stream.concat(taken.stream().map(wanted::get), controls.stream())
                    .toList();
            turns(round).forEach(turn -> times.putAll(search.measure(turn, "retesting " + what)));
            if (controls.isEmpty()) {
                // Among few hosts there is no room beside the suspects, so the controls come right after them.
                controls.addAll(controls(good, new HashSet<>()));
                turns(controls).stream()
                        .filter(turn -> !turn.isEmpty())
                        .forEach(turn -> times.putAll(search.measure(turn, "retesting good hosts, to compare")));
            }
            for (int i : taken) {
                for (Suspicion suspicion : suspicions.apply(i)) {
                    // What slows the controls too, such as another job's traffic, says nothing against the suspect.
                    double drift = controls.isEmpty()
                            ? 1
                            : PairBaseline.quantile(
                                    controls.stream().mapToDouble(hosts -> slowdown(times, hosts, suspicion)), 0.5);
                    double limit = baseline.limit(like(suspicion.localRank), suspicion.size);
                    suspicion.retested(
                            slowdown(times, wanted.get(i), suspicion),
                            Math.max(limit, drift * Math.min(limit, MOST_OVER_CONTROLS)));
                }
            }
        }
    }

    /** A few meetings of good hosts that were fine in the survey, to be measured beside the suspects. */
    private List<RankPair> controls(List<Integer> good, Set<Integer> busy) {
        Set<Integer> eligible = new HashSet<>(good);
        List<Integer> order = new ArrayList<>(good);
        Collections.shuffle(order, random);
        int wanted = Math.clamp(layout.hosts() / HOSTS_PER_RETESTED_LINK, 1, MOST_CONTROLS);
        List<RankPair> controls = new ArrayList<>();
        for (int host : order) {
            for (RankPair hosts : meetings.get(host)) {
                if (controls.size() < wanted
                        && eligible.contains(hosts.other(host))
                        && wasFine(hosts)
                        && occupy(busy, hosts)) {
                    controls.add(hosts);
                }
            }
        }
        return controls;
    }

    /** A rail that is slow on every host is no host's fault, and would pass for typical. */
    private void compareRails() {
        int size = search.sizesBytes.size() - 1;
        double usualUs = PairBaseline.quantile(
                IntStream.range(0, localRanks).mapToDouble(localRank -> baseline.typicalUs(localRank, size)), 0.5);
        List<Integer> slow = IntStream.range(0, localRanks)
                .filter(localRank -> baseline.typicalUs(localRank, size) > usualUs * baseline.limit(localRank, size))
                .boxed()
                .toList();
        if (!slow.isEmpty()) {
            search.warnings.add("on most hosts, local rank " + RankList.ranges(slow)
                    + " is slower than the others: look at that rail's switch, or at how ranks are bound to adapters");
        }
    }

    private boolean wasFine(RankPair hosts) {
        return IntStream.range(0, localRanks)
                .noneMatch(localRank -> IntStream.range(0, search.sizesBytes.size())
                        .anyMatch(size -> baseline.slow(reading(hosts, localRank), size)));
    }

    private int slowMeetings(int host, int localRank, int size) {
        int slow = 0;
        for (RankPair hosts : meetings.get(host)) {
            slow += baseline.slow(reading(hosts, localRank), size) ? 1 : 0;
        }
        return slow;
    }

    private double slowdown(Map<Reading, double[]> times, RankPair hosts, Suspicion where) {
        return requireNonNull(times.get(reading(hosts, where.localRank)))[where.size]
                / baseline.typicalUs(like(where.localRank), where.size);
    }

    private String evidence(Suspicion slow) {
        return slow.evidence(search.sizesBytes.get(slow.size), baseline.typicalUs(like(slow.localRank), slow.size));
    }

    /** The pairs of ranks for these meetings: one turn, unless some hosts have more ranks than others. */
    private List<List<Reading>> turns(List<RankPair> round) {
        return IntStream.range(0, localRanks / lanes)
                .mapToObj(turn -> round.stream()
                        .flatMap(hosts -> IntStream.range(turn * lanes, (turn + 1) * lanes)
                                .mapToObj(localRank -> reading(hosts, localRank)))
                        .toList())
                .toList();
    }

    private Reading reading(RankPair hosts, int localRank) {
        return new Reading(
                like(localRank),
                RankPair.of(layout.rank(hosts.low(), localRank), layout.rank(hosts.high(), localRank)));
    }

    /** Local ranks may differ by design, so each is compared with itself on other hosts, if there are others. */
    private Object like(int localRank) {
        return layout.hosts() == 2 ? 0 : localRank;
    }

    private static boolean occupy(Set<Integer> busy, RankPair hosts) {
        return !busy.contains(hosts.low())
                && !busy.contains(hosts.high())
                && Collections.addAll(busy, hosts.low(), hosts.high());
    }

    private static boolean anyOpen(List<Suspicion> suspicions) {
        return suspicions.stream().anyMatch(Suspicion::open);
    }
}
