package collbench.bench.experiment.locate;

import collbench.bench.engine.RankList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The hosts of a job, numbered in the order of their first rank, and the ranks that sit on each. */
final class Layout {
    private final List<String> names;
    private final List<List<Integer>> ranks;

    Layout(List<String> hostOfRank) {
        Map<String, List<Integer>> byHost = new RankList(hostOfRank).group(hostOfRank::get);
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

    /** A host with fewer ranks than others takes their local ranks in turn. */
    int rank(int host, int localRank) {
        return ranks(host).get(localRank % ranks(host).size());
    }

    IntStream rankCounts() {
        return ranks.stream().mapToInt(List::size);
    }
}
