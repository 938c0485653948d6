package collbench.core.direct;

import collbench.core.backend.Job;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which ranks of a group share a node. A rank's seat is its position in its node's list.
 *
 * <p>Between nodes, data travels in lanes: lane l joins the ranks in seat l of every node.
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

    /** The seats of the fullest node. */
    public int mostSeats() {
        return nodes.stream().mapToInt(List::size).max().orElseThrow();
    }

    List<Integer> neighbours() {
        return nodes.get(here);
    }

    int lanes() {
        return nodes.stream().mapToInt(List::size).min().orElseThrow();
    }

    List<Integer> lane(int seat) {
        return nodes.stream().map(node -> node.get(seat)).toList();
    }
}
