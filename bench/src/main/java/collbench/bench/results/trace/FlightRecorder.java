package collbench.bench.results.trace;

import collbench.bench.results.trace.RankTrace.Format;
import collbench.bench.results.trace.RankTrace.GroupCalls;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The calls in one rank's dump of PyTorch's flight recorder. As JSON, the groups come after the entries. */
final class FlightRecorder {
    private static final Pattern RANK_IN_NAME = Pattern.compile("(?<!\\d)(\\d{1,7})(?:\\.[a-z]++)*+$");
    private static final String WORLD = "default_pg";

    private record Group(String name, String description, boolean gloo) {}

    private record Entry(Group group, TorchCall call) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Map<Group, Integer> impliedSizes = new LinkedHashMap<>();
    private final Map<String, List<Integer>> members = new HashMap<>();
    private int ranks;
    private long overwritten;
    private long kinds;

    void groups(Map<?, ?> config) {
        config.forEach((name, group) -> {
            List<Integer> listed = Values.ranks(Values.map(group).get("ranks"));
            if (!listed.isEmpty()) {
                members.put(Values.text(name), listed);
                if (Values.text(name).equals("0")
                        || Values.text(Values.map(group).get("desc")).equals(WORLD)) {
                    ranks = listed.size();
                }
            }
        });
    }

    void entry(Map<?, ?> entry) {
        Matcher title = TorchCall.TITLE.matcher(Values.text(entry.get("profiling_name")));
        if (!title.matches()) {
            return;
        }
        if (entries.isEmpty()) {
            overwritten = Values.whole(entry.get("record_id"), Long.MAX_VALUE);
        }
        List<?> names = Values.list(entry.get("process_group"));
        Group group = new Group(
                Values.text(names.isEmpty() ? entry.get("pg_id") : names.getFirst()),
                Values.text(names.size() > 1 ? names.get(1) : null),
                title.group("backend").equals("gloo"));
        Object type = Values.first(entry.get("input_dtypes"));
        TorchCall call = TorchCall.titled(
                title,
                Values.text(type != null ? type : Values.first(entry.get("output_dtypes"))),
                Values.elements(entry.get("input_sizes")),
                Values.elements(entry.get("output_sizes")),
                Values.whole(entry.get("p2p_seq_id"), Long.MAX_VALUE));
        impliedSizes.merge(group, call.impliedRanks(), Math::max);
        entries.add(new Entry(group, call));
    }

    Optional<RankTrace> finish(String file) {
        if (entries.stream().allMatch(entry -> entry.call().operation().equals("coalesced"))) {
            return Optional.empty();
        }
        boolean allGloo = impliedSizes.keySet().stream().allMatch(Group::gloo);
        Map<Group, GroupCalls> groups = new LinkedHashMap<>();
        for (Entry entry : entries) {
            GroupCalls on = groups.computeIfAbsent(
                    entry.group(),
                    group -> new GroupCalls(
                            traced(group),
                            new CallCounts(() -> kinds++),
                            group.gloo() && !allGloo ? TorchCall.ON_THE_CPU : null));
            entry.call().addTo(on.counts(), on.group().size());
        }
        List<String> warnings = overwritten > 0
                ? List.of(file + ": the recorder had overwritten its first " + Words.count(overwritten, "record")
                        + ", so the workload may start within a step; raise TORCH_NCCL_TRACE_BUFFER_SIZE")
                : List.of();
        return Optional.of(new RankTrace(
                file, Format.FLIGHT_RECORDER, rank(file), ranks, List.copyOf(groups.values()), List.of(), warnings));
    }

    private TracedGroup traced(Group group) {
        List<Integer> listed = members.get(group.name());
        int implied = impliedSizes.getOrDefault(group, 0);
        if (listed != null) {
            return TracedGroup.of(listed);
        } else if (group.description().equals(WORLD)) {
            return TracedGroup.all(ranks > 0 ? ranks : implied);
        } else if (implied > 0) {
            return TracedGroup.assumed(implied, 1, "the dump does not list them");
        }
        String name = Values.printable(group.description().isEmpty() ? group.name() : group.description());
        return TracedGroup.all(ranks).assuming("the group '" + name + "' has all ranks; the dump does not list them");
    }

    /** A dump does not name its rank. It is in each group that has calls, and PyTorch ends the file's name with it. */
    private int rank(String file) {
        Set<Integer> possible = new TreeSet<>();
        members.values().forEach(possible::addAll);
        for (Group group : impliedSizes.keySet()) {
            if (members.containsKey(group.name())) {
                possible.retainAll(Set.copyOf(members.get(group.name())));
            }
        }
        Matcher ending = RANK_IN_NAME.matcher(file);
        int named = ending.find() ? Values.small(ending.group(1)) : -1;
        return possible.size() == 1
                ? possible.iterator().next()
                : possible.isEmpty() || possible.contains(named) ? named : -1;
    }
}
