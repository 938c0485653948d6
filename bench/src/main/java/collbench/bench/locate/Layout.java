package collbench.bench.locate;

import collbench.bench.cluster.Roster;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The hosts of a job, numbered in the order of their first rank, and the ranks that sit on each. */
final class Layout {
    private final List<String> names;
    private final List<List<Integer>> ranks;

    Layout(List<String> hostOfRank) {
        Map<String, List<Integer>> byHost = new Roster(hostOfRank).group(hostOfRank::get);
        this.names = List.copyOf(byHost.keySet());
        this.ranks = List.copyOf(byHost.values());
    }

    int hosts() {
        return names.size();
    }

    String name(int host) {
        return names.get(host);
    }

    List<Integer> ranks(int host) {
        return ranks.get(host);
    }

    /** A host with fewer ranks than others takes their seats in turn. */
    int rank(int host, int seat) {
        return ranks(host).get(seat % ranks(host).size());
    }

    IntStream seatCounts() {
        return ranks.stream().mapToInt(List::size);
    }
}
