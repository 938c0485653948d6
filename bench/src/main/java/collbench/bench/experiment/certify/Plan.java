package collbench.bench.experiment.certify;

import collbench.core.result.Check;
import collbench.core.result.Skip;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rounds that a sound rack needs, at most log2 n + 4 for n hosts, and what they leave out. */
record Plan(List<Round> rounds, List<Skip> notTested) {
    /** Its probes share no host. */
    record Round(String purpose, List<Probe> probes) {}

    private static final int FEWEST_TO_BISECT = 4;

    static Plan of(Rack rack) {
        Plan plan = new Plan(new ArrayList<>(), new ArrayList<>());
        List<String> hosts = rack.hosts();
        if (rack.ranksPerHost() > 1) {
            plan.add("each host alone", hosts.stream().map(host -> probe(Check.Scope.HOST, "host", List.of(host))));
        } else {
            plan.notTested.add(new Skip("each host alone", "there is one rank on a host"));
        }
        if (hosts.size() == 1) {
            plan.notTested.add(new Skip("the network", "the job has one host"));
            return plan;
        }
        plan.addPairs(rack);
        plan.addSwitches(rack);
        plan.addBisection(hosts);
        plan.add("all hosts", Stream.of(probe(Check.Scope.ALL, "all hosts", hosts)));
        return plan;
    }

    /** Partners are 1, 2, 4 and so on apart. So some round crosses a boundary between switches wherever it lies. */
    private void addPairs(Rack rack) {
        Set<Set<String>> met = new HashSet<>();
        for (int round = 0; round < rack.doublings(); round++) {
            List<String> playing = new ArrayList<>(rack.hosts());
            if (playing.size() % 2 == 1) {
                playing.remove(round);
            }
            add(
                    "pairs of hosts",
                    pairs(playing, 1 << round).stream()
                            .filter(pair -> met.add(Set.copyOf(pair)))
                            .map(Probe::pair));
        }
        long all = (long) rack.hosts().size() * (rack.hosts().size() - 1) / 2;
        if (met.size() < all) {
            notTested.add(new Skip(
                    "every pair of hosts",
                    "every host is tried, in a sample of at least " + met.size() + " of the " + all
                            + " pairs; locate --all-pairs tries them all"));
        }
    }

    /** Those whose partner at this distance is taken meet each other. */
    private static List<List<String>> pairs(List<String> hosts, int distance) {
        List<List<String>> pairs = new ArrayList<>();
        BitSet taken = new BitSet();
        for (int one = 0; one < hosts.size(); one = taken.nextClearBit(one)) {
            taken.set(one);
            int wanted = one + distance;
            int other = wanted < hosts.size() && !taken.get(wanted) ? wanted : taken.previousClearBit(hosts.size() - 1);
            taken.set(other);
            pairs.add(List.of(hosts.get(one), hosts.get(other)));
        }
        return pairs;
    }

    private void addSwitches(Rack rack) {
        Map<String, List<String>> leaves = rack.hostsByLeaf();
        if (leaves.isEmpty()) {
            notTested.add(new Skip(
                    "each switch's hosts",
                    "the topology is not known, so the bisection too may miss the uplinks; give --topology"));
        }
        List<Probe> probes = new ArrayList<>();
        leaves.forEach((leaf, hosts) -> {
            if (hosts.size() > 1) {
                probes.add(probe(Check.Scope.SWITCH, "switch " + leaf, hosts));
            } else {
                notTested.add(new Skip("switch " + leaf, "the job has one host on it"));
            }
        });
        add("each switch's hosts", probes.stream());
    }

    /** Every host of one half has a partner in the other. */
    private void addBisection(List<String> hosts) {
        if (hosts.size() < FEWEST_TO_BISECT) {
            notTested.add(new Skip("the bisection", "it needs " + FEWEST_TO_BISECT + " hosts"));
            return;
        }
        int half = hosts.size() / 2;
        if (hosts.size() % 2 == 1) {
            notTested.add(new Skip(
                    hosts.get(half) + " in the bisection", "an odd number of hosts leaves one with no partner"));
        }
        List<List<String>> pairs = IntStream.range(0, half)
                .mapToObj(host -> List.of(hosts.get(host), hosts.get(host + hosts.size() - half)))
                .toList();
        add("the bisection", Stream.of(new Probe(Check.Scope.ALL, "bisection", pairs)));
    }

    private void add(String purpose, Stream<Probe> probes) {
        Round round = new Round(purpose, probes.toList());
        if (!round.probes.isEmpty()) {
            rounds.add(round);
        }
    }

    private static Probe probe(Check.Scope scope, String name, List<String> hosts) {
        return new Probe(scope, name, List.of(hosts));
    }
}
