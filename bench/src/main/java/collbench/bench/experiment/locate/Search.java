package collbench.bench.experiment.locate;

import collbench.bench.experiment.locate.PairBaseline.Reading;
import collbench.bench.node.Topology;
import collbench.core.result.Survey;
import collbench.core.result.Suspect;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Finds what is slow: first between hosts, then within them. It knows no backend and no clock, only a {@link Fabric},
 * and gives the same verdict for the same times.
 */
final class Search {
    /**
     * @param hardware of each rank
     * @param sizesBytes rising, from one so small that its time is the latency
     */
    record Plan(
            List<String> hostOfRank,
            List<Hardware> hardware,
            Topology topology,
            List<Long> sizesBytes,
            boolean allPairs) {}

    /** @param doubt why the search could not have found a fault; empty if it could */
    record Result(List<Suspect> suspects, Survey survey, List<String> warnings, String doubt) {}

    private static final double NOISY = 1.5;
    /** Where only a larger slowdown would have shown, finding none says nothing. */
    private static final double USELESS = 6;

    final Layout layout;
    final Tree tree;
    final List<Long> sizesBytes;
    final boolean allPairs;
    final Blame blame;
    final List<String> warnings = new ArrayList<>();

    private final Fabric fabric;
    private final List<Survey.Level> levels = new ArrayList<>();
    private int rounds;
    private boolean judged;
    private String tooNoisy = "";

    private Search(Plan plan, Fabric fabric) {
        this.layout = new Layout(plan.hostOfRank);
        this.tree = new Tree(plan.topology, layout);
        this.sizesBytes = plan.sizesBytes;
        this.allPairs = plan.allPairs;
        this.blame = new Blame(layout, tree, sizesBytes, plan.hardware);
        this.fabric = fabric;
    }

    static Result run(Plan plan, Fabric fabric) {
        Search search = new Search(plan, fabric);
        int hosts = search.layout.hosts();
        List<Survey.Pair> between = hosts > 1 ? new BetweenHosts(search).run() : List.of();
        List<Survey.Pair> within = hosts < plan.hostOfRank.size() ? new WithinHosts(search).run() : List.of();
        List<Suspect> suspects = search.blame.suspects();
        String doubt = !suspects.isEmpty()
                ? ""
                : search.judged
                        ? search.tooNoisy
                        : "no two pairs of ranks in this job can be compared. Use 3 hosts or more, or 4 ranks.";
        Survey survey = new Survey(
                plan.sizesBytes,
                search.rounds,
                plan.allPairs || hosts <= Tournament.ALL_PAIRS_UP_TO,
                doubt.isEmpty(),
                joined(between, within),
                plan.topology.known() ? plan.topology.source() : null,
                search.levels);
        return new Result(suspects, survey, search.warnings, doubt);
    }

    /** One round. */
    List<double[]> measure(List<RankPair> pairs, String purpose) {
        fabric.announce(++rounds, purpose);
        return fabric.measure(pairs);
    }

    void advanced(int done, int planned, String where) {
        fabric.advanced(done, planned, where);
    }

    /**
     * Measures the rounds, and learns from them what is typical.
     *
     * @param where such as "between hosts"
     * @param ofOneKind see {@link PairBaseline}
     */
    PairBaseline survey(List<List<Reading>> plan, String where, Predicate<Object> ofOneKind) {
        Map<Reading, List<double[]>> repeats = new LinkedHashMap<>();
        for (int round = 0; round < plan.size(); round++) {
            List<Reading> readings = plan.get(round);
            List<double[]> times = measure(
                    readings.stream().map(Reading::ranks).toList(), where + ", " + (round + 1) + " of " + plan.size());
            for (int i = 0; i < readings.size(); i++) {
                repeats.computeIfAbsent(readings.get(i), _ -> new ArrayList<>()).add(times.get(i));
            }
            advanced(round + 1, plan.size(), where);
        }
        PairBaseline baseline = new PairBaseline(repeats, sizesBytes, fabric, ofOneKind);
        for (int size = 0; size < sizesBytes.size(); size++) {
            levels.add(baseline.level(where, size));
        }
        String noise = String.format(
                Locale.ROOT,
                "times %s vary so much that a pair less than %.1f times slower than the rest may go unnoticed; use"
                        + " idle hosts, a core for each rank, or a larger -e",
                where,
                levels.getLast().visibleSlowdown());
        if (levels.getLast().visibleSlowdown() > USELESS) {
            tooNoisy = noise;
        }
        if (baseline.noiseFactor(sizesBytes.size() - 1) > NOISY) {
            warnings.add(noise);
        }
        return baseline;
    }

    /** Some pairs had their like, so a verdict of no suspects means something. */
    void markJudged() {
        judged = true;
    }

    /** A view, so that the pairs need never be in memory all at once. */
    private static List<Survey.Pair> joined(List<Survey.Pair> first, List<Survey.Pair> second) {
        return new AbstractList<>() {
            @Override
            public int size() {
                return first.size() + second.size();
            }

            @Override
            public Survey.Pair get(int index) {
                return index < first.size() ? first.get(index) : second.get(index - first.size());
            }
        };
    }
}
