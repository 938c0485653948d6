package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.experiment.locate.PairBaseline.Reading;
import collbench.core.result.Survey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The search inside the hosts, all at once. Two local ranks may be far apart by design, across sockets or PCIe switches, so a
 * pair is compared with the same two local ranks of the other hosts that have as many ranks. A host without such a twin has
 * only its own pairs to go by: there a rank is blamed if it is slow with every partner, and a link never.
 */
final class WithinHosts {
    /** With fewer, one slow rank is in most pairs. */
    private static final int FEWEST_RANKS_ALONE = 4;

    /** Two local ranks of the hosts that have {@code localRanks} ranks. */
    private record Twins(int localRanks, RankPair pair) {}

    private final Search search;
    private final Layout layout;
    private final Map<Integer, Long> hostsByRankCount;
    private final List<List<Reading>> rounds = new ArrayList<>();
    private final Map<Integer, Set<Reading>> pairsOfHost = new TreeMap<>();
    private final Map<Reading, List<Suspicion>> suspicions = new HashMap<>();
    private final PairBaseline baseline;

    WithinHosts(Search search) {
        this.search = search;
        this.layout = search.layout;
        this.hostsByRankCount = layout.rankCounts()
                .boxed()
                .collect(Collectors.groupingBy(localRanks -> localRanks, Collectors.counting()));
        IntStream.range(0, layout.hosts()).forEach(this::plan);
        this.baseline = search.survey(rounds, "within hosts", Twins.class::isInstance);
    }

    List<Survey.Pair> run() {
        pairsOfHost.forEach((host, pairs) -> {
            if (!alone(host) || layout.ranks(host).size() >= FEWEST_RANKS_ALONE) {
                search.markJudged();
                search.blame.judgedWithin(host);
                if (!search.blame.wholeHost(host)) {
                    pairs.forEach(pair -> suspect(host, pair));
                }
            }
        });
        // Whole rounds come again, so that the host bears the load that it bore in the survey.
        for (int round = 0; suspicions.keySet().stream().anyMatch(this::open); round++) {
            List<Reading> pairs = rounds.get(round % rounds.size());
            if (pairs.stream().anyMatch(this::open)) {
                List<double[]> times =
                        search.measure(pairs.stream().map(Reading::ranks).toList(), "retesting within hosts");
                IntStream.range(0, pairs.size()).forEach(i -> retested(pairs.get(i), times.get(i)));
            }
        }
        pairsOfHost.forEach(this::blame);
        return baseline.pairs();
    }

    private void plan(int host) {
        int localRanks = layout.ranks(host).size();
        List<List<RankPair>> own = Tournament.among(localRanks, search.allPairs);
        for (int round = 0; round < own.size(); round++) {
            if (round == rounds.size()) {
                rounds.add(new ArrayList<>());
            }
            for (RankPair pair : own.get(round)) {
                Reading reading = new Reading(
                        alone(host) ? layout.name(host) : new Twins(localRanks, pair),
                        RankPair.of(layout.rank(host, pair.low()), layout.rank(host, pair.high())));
                rounds.get(round).add(reading);
                pairsOfHost.computeIfAbsent(host, _ -> new LinkedHashSet<>()).add(reading);
            }
        }
    }

    private void suspect(int host, Reading pair) {
        RankPair ranks = pair.ranks();
        for (int size = 0; size < search.sizesBytes.size(); size++) {
            if (baseline.slow(pair, size)
                    && (!alone(host)
                            || slowWithAll(host, ranks.low(), size)
                            || slowWithAll(host, ranks.high(), size))) {
                suspicions.computeIfAbsent(pair, _ -> new ArrayList<>()).add(Suspicion.ofPair(0, size));
            }
        }
    }

    private boolean slowWithAll(int host, int rank, int size) {
        return requireNonNull(pairsOfHost.get(host)).stream()
                .filter(pair -> pair.ranks().has(rank))
                .allMatch(pair -> baseline.slow(pair, size));
    }

    private void retested(Reading pair, double[] timesUs) {
        for (Suspicion suspicion : suspicions.getOrDefault(pair, List.of())) {
            int size = suspicion.size;
            double typicalUs = baseline.typicalUs(pair.like(), size);
            suspicion.retested(timesUs[size] / typicalUs, baseline.limit(pair.like(), size), typicalUs);
        }
    }

    private void blame(int host, Set<Reading> pairs) {
        Map<RankPair, Suspicion> slowPairs = new LinkedHashMap<>();
        for (Reading pair : pairs) {
            List<Suspicion> confirmed = suspicions.getOrDefault(pair, List.of()).stream()
                    .filter(Suspicion::confirmed)
                    .toList();
            if (!confirmed.isEmpty()) {
                slowPairs.put(pair.ranks(), Suspicion.worst(confirmed));
            }
        }
        if (slowPairs.isEmpty()) {
            return;
        }
        // Of two ranks that are slow with each other, one that is slow on the network too is the cause.
        Map<Boolean, List<Integer>> ranks =
                layout.ranks(host).stream().collect(Collectors.partitioningBy(search.blame::slowOnNetwork));
        for (boolean onNetwork : List.of(true, false)) {
            List<Integer> blamed = new ArrayList<>();
            for (int rank : requireNonNull(ranks.get(onNetwork))) {
                List<Suspicion> slow = slowPairs.entrySet().stream()
                        .filter(pair -> pair.getKey().has(rank))
                        .map(Map.Entry::getValue)
                        .toList();
                if (Suspicion.pointsToEnd(
                        slow.size(),
                        pairs.stream().filter(pair -> pair.ranks().has(rank)).count())) {
                    search.blame.rankWithinHost(rank, Suspicion.worst(slow));
                    blamed.add(rank);
                }
            }
            slowPairs.keySet().removeIf(pair -> blamed.stream().anyMatch(pair::has));
        }
        if (!alone(host)) {
            slowPairs.forEach((pair, slow) -> search.blame.linkWithinHost(host, pair, slow));
        }
    }

    private boolean open(Reading pair) {
        return suspicions.getOrDefault(pair, List.of()).stream().anyMatch(Suspicion::open);
    }

    private boolean alone(int host) {
        return hostsByRankCount.getOrDefault(layout.ranks(host).size(), 0L) == 1;
    }
}
