package collbench.bench.experiment.certify;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.RankList;
import collbench.bench.node.Topology;
import collbench.core.BenchException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The hosts of a job.
 *
 * @param hosts in an order in which those beneath any one switch stand together
 * @param leafOfHost empty if the topology is not known
 */
record Rack(List<String> hosts, int ranksPerHost, Map<String, String> leafOfHost) {
    static Rack of(List<String> hostOfRank, Topology topology) {
        Map<String, List<Integer>> ranks = new RankList(hostOfRank).group(hostOfRank::get);
        Optional<String> uneven = new RankList(hostOfRank)
                .contrast(
                        rank -> requireNonNull(ranks.get(hostOfRank.get(rank))).size() + " to a host");
        if (uneven.isPresent()) {
            throw BenchException.badInput("certify needs as many ranks on every host, but " + uneven.get()
                    + "; start it with mpirun --map-by ppr:N:node or srun --ntasks-per-node");
        }
        Map<String, String> leaves = new HashMap<>();
        Map<String, String> paths = new HashMap<>();
        for (String host : ranks.keySet()) {
            // Hosts that have one name are numbered.
            List<String> switches = topology.switchesOfHost().getOrDefault(host.replaceFirst("#\\d+$", ""), List.of());
            switches.stream().findFirst().ifPresent(leaf -> leaves.put(host, leaf));
            paths.put(host, String.join(" ", switches.reversed()));
        }
        return new Rack(
                ranks.keySet().stream().sorted(Comparator.comparing(paths::get)).toList(),
                hostOfRank.size() / ranks.size(),
                leaves);
    }

    /** None if the topology is not known. */
    Map<String, List<String>> hostsByLeaf() {
        return hosts.stream()
                .filter(leafOfHost::containsKey)
                .collect(Collectors.groupingBy(leafOfHost::get, LinkedHashMap::new, Collectors.toList()));
    }

    /** False if that is not known. */
    boolean shareALeaf(List<String> some) {
        return !leafOfHost.isEmpty()
                && some.stream().map(leafOfHost::get).distinct().count() == 1;
    }

    /** The least number of doublings that reach all hosts. */
    int doublings() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(hosts.size() - 1);
    }
}
