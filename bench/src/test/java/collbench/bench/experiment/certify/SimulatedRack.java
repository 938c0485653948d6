package collbench.bench.experiment.certify;

import collbench.bench.node.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hosts on leaves beneath one spine. The flows that leave a leaf share its uplink. Rates are shares of a sound link's. */
final class SimulatedRack implements ProbeFabric {
    static final double LINK_GB_S = 400;

    final List<String> hosts;
    final Map<String, Double> hostRates = new HashMap<>();
    final Map<String, Double> uplinkRates = new HashMap<>();
    final Map<String, String> leafOfHost = new HashMap<>();
    /** Rounds, from 1, in which everything is half as fast. */
    final Set<Integer> disturbed = new HashSet<>();

    double timeUs = 100_000;
    double oversubscription = 1;

    private final Random random;
    private final int hostsPerLeaf;
    private int rounds;

    /** @param shuffled whether the hosts' names say nothing of their leaves */
    SimulatedRack(int size, int hostsPerLeaf, boolean shuffled, long seed) {
        this.hostsPerLeaf = hostsPerLeaf;
        this.random = new Random(seed);
        this.hosts =
                IntStream.rangeClosed(1, size).mapToObj(host -> "node" + host).toList();
        List<String> order = new ArrayList<>(hosts);
        if (shuffled) {
            Collections.shuffle(order, random);
        }
        order.forEach(host -> leafOfHost.put(host, "leaf" + (leafOfHost.size() / hostsPerLeaf + 1)));
    }

    Rack rack(boolean withTopology, int ranksPerHost) {
        Map<String, List<String>> switches = new LinkedHashMap<>();
        hosts.forEach(host -> switches.put(host, List.of(leafOfHost.get(host), "spine")));
        return Rack.of(
                hosts.stream()
                        .flatMap(host -> Collections.nCopies(ranksPerHost, host).stream())
                        .toList(),
                withTopology ? new Topology("test", switches) : Topology.UNKNOWN);
    }

    @Override
    public List<ProbeFabric.Reading> measure(String purpose, List<Probe> probes) {
        double disturbance = disturbed.contains(++rounds) ? 0.5 : 1;
        Map<String, Long> flows = probes.stream()
                .flatMap(this::uplinksCrossed)
                .collect(Collectors.groupingBy(leaf -> leaf, Collectors.counting()));
        return probes.stream()
                .map(probe -> DoubleStream.concat(
                                probe.hosts().stream().mapToDouble(host -> hostRates.getOrDefault(host, 1.0)),
                                uplinksCrossed(probe)
                                        .mapToDouble(leaf -> uplinkRates.getOrDefault(leaf, 1.0)
                                                * hostsPerLeaf
                                                / oversubscription
                                                / flows.get(leaf)))
                        .min()
                        .orElseThrow())
                .map(share -> share * disturbance * LINK_GB_S * 0.95 * (1 + 0.02 * random.nextGaussian()))
                .map(gbS -> new ProbeFabric.Reading("all_gather", 1 << 30, gbS, timeUs, 20, 1))
                .toList();
    }

    /** Each group is a ring. */
    private Stream<String> uplinksCrossed(Probe probe) {
        return probe.groups().stream()
                .flatMap(ring -> IntStream.range(0, ring.size())
                        .filter(at ->
                                !leafOfHost.get(ring.get(at)).equals(leafOfHost.get(ring.get((at + 1) % ring.size()))))
                        .mapToObj(at -> leafOfHost.get(ring.get(at))));
    }
}
