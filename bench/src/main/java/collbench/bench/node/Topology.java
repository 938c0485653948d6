package collbench.bench.node;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Which leaf switch each host of a job is on, and the switches above it. A block of Slurm's counts as a leaf. Where a
 * host has several switches on one level, as with a leaf for each rail, they count as one, named "leaf1,leaf2".
 *
 * @param source the file or variable that it came from
 * @param switchesOfHost from the leaf up, for all hosts of the job or none, by the job's names and in its order
 */
public record Topology(String source, Map<String, List<String>> switchesOfHost) {
    public static final Topology UNKNOWN = new Topology("none", Map.of());

    public boolean known() {
        return !switchesOfHost.isEmpty();
    }

    public String leaf(String host) {
        return Objects.requireNonNull(switchesOfHost.get(host), host).getFirst();
    }

    /** The hosts on each leaf, in the job's order. */
    public Map<String, List<String>> hostsByLeaf() {
        return hostsBy(switches -> switches.subList(0, 1));
    }

    /** The hosts beneath each switch of any level, in the job's order. */
    public Map<String, List<String>> hostsBySwitch() {
        return hostsBy(switches -> switches);
    }

    private Map<String, List<String>> hostsBy(Function<List<String>, List<String>> chosen) {
        Map<String, List<String>> hosts = new LinkedHashMap<>();
        switchesOfHost.forEach((host, switches) -> chosen.apply(switches)
                .forEach(name ->
                        hosts.computeIfAbsent(name, _ -> new ArrayList<>()).add(host)));
        return hosts;
    }
}
