package collbench.core.direct;

import collbench.core.backend.Job;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which ranks of a group share a node. A local rank is a position in a node's list.
 *
 * <p>Between nodes, data travels in lanes: lane l joins local rank l of every node.
 *
 * @param here the index of this thread's node
 */
public record Placement(List<List<Integer>> nodes, int here) {
    /** The whole group calls it together. */
    static Placement of(Job group, Job node, int ranksPerMember) {
        long lowestHere = -node.max(-group.member());
        long[] lowest = group.allGather(lowestHere);
        Map<Long, List<Integer>> byNode = IntStream.range(0, group.size() * ranksPerMember)
                .boxed()
                .collect(Collectors.groupingBy(
                        rank -> lowest[rank / ranksPerMember], TreeMap::new, Collectors.toList()));
        return new Placement(
                List.copyOf(byNode.values()), List.copyOf(byNode.keySet()).indexOf(lowestHere));
    }

    /** How many ranks the fullest node has. */
    public int mostSeats() {
        return nodes.stream().mapToInt(List::size).max().orElseThrow();
    }

    List<Integer> ranksHere() {
        return nodes.get(here);
    }

    int lanes() {
        return nodes.stream().mapToInt(List::size).min().orElseThrow();
    }

    List<Integer> lane(int localRank) {
        return nodes.stream().map(node -> node.get(localRank)).toList();
    }
}
