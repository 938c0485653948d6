package collbench.bench.node;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where Slurm's variables put the host of a process.
 *
 * @param nodeName what Slurm calls the host, which need not be its host name; empty without Slurm
 * @param switches from the leaf up; empty without a topology plugin
 */
public record SlurmPlace(String nodeName, List<String> switches) {
    private static final String ADDRESS = "SLURM_TOPOLOGY_ADDR";

    /** The address is such as {@code top.leaf.host}, with the pattern {@code switch.switch.node}. */
    public static SlurmPlace of(Map<String, String> environment) {
        String address = environment.getOrDefault(ADDRESS, "");
        int parts = environment.getOrDefault(ADDRESS + "_PATTERN", address).split("\\.", -1).length;
        List<String> names = List.of(address.split("\\.", parts));
        String node = environment.getOrDefault("SLURMD_NODENAME", names.getLast());
        if (!node.equals(names.getLast()) && address.endsWith("." + node)) {
            // A switch has a dot in its name, so the levels cannot be told apart. The whole path still tells the leaf.
            return new SlurmPlace(node, List.of(address.substring(0, address.length() - node.length() - 1)));
        }
        // A level on which the host has no switch is left empty.
        Stream<String> switches = names.reversed().stream().skip(1).filter(name -> !name.isEmpty());
        return new SlurmPlace(node, switches.toList());
    }

    /** Some launchers copy the first host's variables to all, and then they say nothing of the others. */
    static boolean distinct(Collection<SlurmPlace> places) {
        return places.stream().map(SlurmPlace::nodeName).distinct().count() == places.size();
    }

    /** Unknown unless every host has its own. */
    public static Topology topology(Map<String, SlurmPlace> placeOfHost) {
        Map<String, List<String>> switches = new LinkedHashMap<>();
        placeOfHost.forEach((host, place) -> switches.put(host, place.switches));
        return distinct(placeOfHost.values()) && switches.values().stream().noneMatch(List::isEmpty)
                ? new Topology(ADDRESS, switches)
                : Topology.UNKNOWN;
    }
}
