package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.core.Sizes;
import collbench.core.result.Survey;
import collbench.core.result.Suspect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Finds what is slow: first between hosts, then within them. It knows no backend and no clock, only a {@link Fabric},
 * and gives the same verdict for the same times.
 */
final class Search {
    /** @param notes what is typical, and what could not be judged */
    record Result(List<Suspect> suspects, Survey survey, List<String> notes, List<String> warnings) {}

    private static final double NOISY = 1.5;

    final Layout layout;
    final List<Long> sizesBytes;
    final boolean allPairs;
    final List<Suspect> suspects = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();

    private final Fabric fabric;
    private final List<String> notes = new ArrayList<>();
    private final List<Survey.Pair> pairs = new ArrayList<>();
    private int rounds;
    private boolean judged;

    private Search(Layout layout, List<Long> sizesBytes, boolean allPairs, Fabric fabric) {
        this.layout = layout;
        this.sizesBytes = sizesBytes;
        this.allPairs = allPairs;
        this.fabric = fabric;
    }

    /** @param sizesBytes rising, from one so small that its time is the latency */
    static Result run(List<String> hostOfRank, List<Long> sizesBytes, boolean allPairs, Fabric fabric) {
        Search search = new Search(new Layout(hostOfRank), sizesBytes, allPairs, fabric);
        int hosts = search.layout.hosts();
        if (hosts > 1) {
            new BetweenHosts(search).run();
        }
        if (hosts < hostOfRank.size()) {
            new WithinHosts(search).run();
        }
        Survey survey = new Survey(
                sizesBytes,
                search.rounds,
                allPairs || hosts <= Tournament.ALL_PAIRS_UP_TO,
                search.judged,
                search.pairs);
        return new Result(search.suspects, survey, search.notes, search.warnings);
    }

    /** One round. */
    Map<PairBaseline.Reading, double[]> measure(List<PairBaseline.Reading> readings, String purpose) {
        fabric.announce(++rounds, purpose);
        List<double[]> times = fabric.measure(
                readings.stream().map(PairBaseline.Reading::ranks).toList());
        Map<PairBaseline.Reading, double[]> measured = new LinkedHashMap<>();
        for (int i = 0; i < readings.size(); i++) {
            measured.put(readings.get(i), times.get(i));
        }
        return measured;
    }

    /**
     * Measures the rounds, and keeps their pairs for the result.
     *
     * @param where such as "between hosts"
     * @param ofOneKind see {@link PairBaseline}
     */
    PairBaseline survey(List<List<PairBaseline.Reading>> plan, String where, Predicate<Object> ofOneKind) {
        Map<PairBaseline.Reading, List<double[]>> repeats = new LinkedHashMap<>();
        for (int round = 0; round < plan.size(); round++) {
            measure(plan.get(round), where + ", " + (round + 1) + " of " + plan.size())
                    .forEach((pair, times) -> repeats.computeIfAbsent(pair, _ -> new ArrayList<>())
                            .add(times));
            fabric.advanced(round + 1, plan.size(), where);
        }
        PairBaseline baseline = new PairBaseline(repeats, sizesBytes.size(), fabric.leastSlowdown(), ofOneKind);
        pairs.addAll(baseline.pairs());
        for (int size = 0; size < sizesBytes.size(); size++) {
            notes.add(typical(baseline, where, size));
        }
        double noise = baseline.noiseFactor(sizesBytes.size() - 1);
        if (noise > NOISY) {
            warnings.add(String.format(
                    Locale.ROOT,
                    "times %s vary so much that a pair less than %.1f times slower than the rest goes unnoticed; use idle"
                            + " hosts, a core for each rank, or a larger -e",
                    where,
                    noise));
        }
        return baseline;
    }

    /** Some pairs had their like, so a verdict of no suspects means something. */
    void markJudged() {
        judged = true;
    }

    boolean blamed(int rank) {
        return suspects.stream()
                .anyMatch(suspect ->
                        suspect.kind() != Suspect.Kind.LINK && suspect.ranks().contains(rank));
    }

    /** Blames the host if most of its ranks are slow, and else each of those. */
    void blameRanks(int host, Map<Integer, Suspicion> slowRanks, Function<Suspicion, String> evidence) {
        List<Integer> ranks = slowRanks.keySet().stream().sorted().toList();
        int ranksOfHost = layout.ranks(host).size();
        if (2 * ranks.size() > ranksOfHost) {
            Suspicion worst = Suspicion.worst(slowRanks.values());
            String share = ranksOfHost == 1 ? "" : ranks.size() + " of its " + ranksOfHost + " ranks are slow; ";
            blame(Suspect.Kind.HOST, List.of(host), ranks, worst, share + evidence.apply(worst));
        } else {
            for (int rank : ranks) {
                Suspicion suspicion = requireNonNull(slowRanks.get(rank));
                blame(Suspect.Kind.RANK, List.of(host), List.of(rank), suspicion, evidence.apply(suspicion));
            }
        }
    }

    void blame(Suspect.Kind kind, List<Integer> hosts, List<Integer> ranks, Suspicion worst, String evidence) {
        suspects.add(new Suspect(
                kind,
                hosts.stream().map(layout::name).toList(),
                ranks,
                sizesBytes.get(worst.size),
                worst.slowdown(),
                evidence));
    }

    private String typical(PairBaseline baseline, String where, int size) {
        double timeUs = PairBaseline.quantile(
                baseline.readings().stream().mapToDouble(pair -> baseline.typicalUs(pair.like(), size)), 0.5);
        double limit = PairBaseline.quantile(
                baseline.readings().stream().mapToDouble(pair -> baseline.limit(pair.like(), size)), 0.5);
        return String.format(
                Locale.ROOT,
                "%s at %s: typically %.2f us%s; slow is over %.2f times that",
                where,
                Sizes.format(sizesBytes.get(size)),
                timeUs,
                size == 0
                        ? ""
                        : String.format(
                                Locale.ROOT, ", %.3g GB/s each way", (double) sizesBytes.get(size) / timeUs / 1e3),
                limit);
    }
}
