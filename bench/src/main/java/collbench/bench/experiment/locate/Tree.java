package collbench.bench.experiment.locate;

import collbench.bench.node.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A topology in terms of the job's numbered hosts. */
final class Tree {
    private final List<Part.Uplink> uplinks;
    private final List<List<Integer>> leaves = new ArrayList<>();
    private final List<List<Part.Uplink>> uplinksOfHost = new ArrayList<>();

    Tree(Topology topology, Layout layout) {
        int hosts = layout.hosts();
        Map<String, Integer> numbers = new HashMap<>();
        IntStream.range(0, hosts).forEach(host -> numbers.put(layout.name(host), host));
        topology.hostsByLeaf()
                .values()
                .forEach(names -> leaves.add(names.stream()
                        .map(name -> Objects.requireNonNull(numbers.get(name)))
                        .toList()));
        Map<BitSet, Part.Uplink> byDivision = new LinkedHashMap<>();
        topology.hostsBySwitch().forEach((name, beneath) -> {
            // With one host on a side, the uplink cannot be told from that host.
            if (beneath.size() > 1 && beneath.size() < hosts - 1) {
                BitSet side = new BitSet();
                beneath.forEach(host -> side.set(Objects.requireNonNull(numbers.get(host))));
                BitSet awayFromFirst = (BitSet) side.clone();
                awayFromFirst.flip(0, side.get(0) ? hosts : 0);
                byDivision.merge(awayFromFirst, new Part.Uplink(side, name), Tree::either);
            }
        });
        this.uplinks = List.copyOf(byDivision.values());
        IntStream.range(0, hosts)
                .forEach(host -> uplinksOfHost.add(uplinks.stream()
                        .filter(uplink -> uplink.side().get(host))
                        .toList()));
    }

    /** Switches that divide the job's hosts alike, as its only two leaves do, cannot be told apart. */
    private static Part.Uplink either(Part.Uplink one, Part.Uplink other) {
        return new Part.Uplink(
                one.side().cardinality() < other.side().cardinality() ? one.side() : other.side(),
                one.name() + " or " + other.name());
    }

    List<Part.Uplink> uplinks() {
        return uplinks;
    }

    /** The hosts of each. */
    List<List<Integer>> leaves() {
        return leaves;
    }

    boolean aloneOnLeaf(int host) {
        return leaves.contains(List.of(host));
    }

    /** How many uplinks lie between two hosts. */
    int distance(RankPair hosts) {
        return leaving(hosts.low(), hosts.high()) + leaving(hosts.high(), hosts.low());
    }

    private int leaving(int from, int to) {
        int count = 0;
        for (Part.Uplink uplink : uplinksOfHost.get(from)) {
            count += uplink.side().get(to) ? 0 : 1;
        }
        return count;
    }
}
