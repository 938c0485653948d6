package collbench.bench.engine;

import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names ranks, and how they differ, in a few words however many they are.
 *
 * @param hosts of each rank
 */
public record RankList(List<String> hosts) {
    private static final int MOST_NAMED = 4;

    /** What a wrapper script sets anew for each rank of a host, to give it the adapter beside its GPU. */
    private static final Set<String> PER_LOCAL_RANK = Set.of(
            "UCX_NET_DEVICES",
            "UCC_NET_DEVICES",
            "NCCL_IB_HCA",
            "OMPI_MCA_btl_openib_if_include",
            "HCOLL_MAIN_IB",
            "FI_CXI_DEVICE_NAME");

    /** What is meant to differ. A GPU that two ranks come to share is noticed by its bus id. */
    private static final Set<String> PER_RANK = Set.of(
            "CUDA_VISIBLE_DEVICES",
            "HIP_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "NCCL_TESTS_DEVICE",
            "NCCL_HOSTID",
            "NCCL_DEBUG_FILE",
            "NCCL_TOPO_DUMP_FILE",
            "NCCL_GRAPH_DUMP_FILE",
            "UCX_LOG_FILE");

    /** Such as "ranks 0-3, 8 on node1, node2". {@code ranks} are in order. */
    public String name(List<Integer> ranks) {
        return (ranks.size() == 1 ? "rank " : "ranks ") + ranges(ranks) + " on "
                + some(ranks.stream().map(hosts::get).distinct().toList(), ", ");
    }

    /** Such as "0-3, 8", of numbers in order. */
    public static String ranges(List<Integer> numbers) {
        List<String> ranges = new ArrayList<>();
        int first = 0;
        for (int i = 0; i < numbers.size(); i++) {
            if (i + 1 == numbers.size() || numbers.get(i + 1) != numbers.get(i) + 1) {
                ranges.add(numbers.get(first) + (i == first ? "" : "-" + numbers.get(i)));
                first = i + 1;
            }
        }
        return some(ranges, ", ");
    }

    /** The first few, and the number of the rest. */
    public static String some(List<String> texts, String separator) {
        return Words.some(texts, MOST_NAMED, separator);
    }

    /** The ranks that have each value, in the order of their first. */
    public <T> Map<T, List<Integer>> group(IntFunction<T> valueOfRank) {
        Map<T, List<Integer>> groups = new LinkedHashMap<>();
        for (int rank = 0; rank < hosts.size(); rank++) {
            groups.computeIfAbsent(valueOfRank.apply(rank), _ -> new ArrayList<>())
                    .add(rank);
        }
        return groups;
    }

    /** Such as "rank 0 on a has X; ranks 1-3 on a, b have Y", or nothing if all have one value. */
    public Optional<String> contrast(IntFunction<String> valueOfRank) {
        Map<String, List<Integer>> groups = group(valueOfRank);
        List<String> parts = groups.entrySet().stream()
                .map(same -> name(same.getValue()) + (same.getValue().size() == 1 ? " has " : " have ") + same.getKey())
                .toList();
        return groups.size() == 1 ? Optional.empty() : Optional.of(some(parts, "; "));
    }

    /**
     * A line for each way in which the ranks fall apart. Names that divide them alike share one, since a forgotten
     * {@code mpirun -x} leaves out many variables at once.
     */
    public List<String> differences(List<Map<String, String>> factsOfRank) {
        Set<String> names = new TreeSet<>();
        Map<String, String> first = factsOfRank.getFirst();
        for (Map<String, String> facts : factsOfRank) {
            if (!facts.equals(first)) {
                Stream.concat(facts.keySet().stream(), first.keySet().stream())
                        .filter(name -> !Objects.equals(facts.get(name), first.get(name)))
                        .forEach(names::add);
            }
        }
        names.removeAll(PER_RANK);
        Map<List<List<Integer>>, List<List<String>>> byDivision = new LinkedHashMap<>();
        for (String name : names) {
            List<String> values = values(name, factsOfRank);
            byDivision
                    .computeIfAbsent(List.copyOf(group(values::get).values()), _ -> new ArrayList<>())
                    .add(values);
        }
        return byDivision.values().stream()
                .flatMap(alike ->
                        contrast(rank -> alike.stream()
                                        .map(values -> values.get(rank))
                                        .collect(Collectors.joining(", ")))
                                .stream())
                .map(contrast -> "the ranks differ: " + contrast)
                .toList();
    }

    private List<String> values(String name, List<Map<String, String>> factsOfRank) {
        Map<String, Set<String>> onHost = new HashMap<>();
        for (int rank = 0; rank < hosts.size() && PER_LOCAL_RANK.contains(name); rank++) {
            Set<String> values = onHost.computeIfAbsent(hosts.get(rank), _ -> new TreeSet<>());
            Optional.ofNullable(factsOfRank.get(rank).get(name)).ifPresent(values::add);
        }
        List<String> values = new ArrayList<>();
        for (int rank = 0; rank < hosts.size(); rank++) {
            String value = factsOfRank.get(rank).get(name);
            values.add(
                    value == null
                            ? "no " + name
                            : name + "=" + String.join(" or ", onHost.getOrDefault(hosts.get(rank), Set.of(value))));
        }
        return values;
    }
}
