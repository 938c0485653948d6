package collbench.bench.experiment.certify;

import collbench.core.result.Check;
import java.util.List;

/**
 * A check that is yet to be measured.
 *
 * @param groups of hosts, all of one size, each with an all_gather of its own; the slowest gives the figure
 */
record Probe(Check.Scope scope, String name, List<List<String>> groups) {
    static Probe pair(List<String> hosts) {
        return new Probe(Check.Scope.PAIR, "pair", List.of(hosts));
    }

    List<String> hosts() {
        return groups.stream().flatMap(List::stream).toList();
    }
}
