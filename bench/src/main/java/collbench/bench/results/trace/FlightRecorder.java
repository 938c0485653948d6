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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The calls in one rank's dump of PyTorch's flight recorder. As JSON, the groups come after the entries. */
final class FlightRecorder {
    private static final Pattern RANK_IN_NAME = Pattern.compile("(?<!\\d)(\\d{1,7})(?:\\.[a-z]++)*+$");
    private static final String WORLD = "default_pg";

    private record Group(String name, String description, boolean gloo) {
        String label() {
            return Values.printable(description.isEmpty() ? name : description);
        }
    }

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
        if (ranks == 0) {
            ranks = impliedSizes.entrySet().stream()
                    .filter(group -> group.getKey().description().equals(WORLD))
                    .mapToInt(Map.Entry::getValue)
                    .max()
                    .orElse(0);
        }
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
                file,
                Format.FLIGHT_RECORDER,
                rank(file),
                ranks,
                ranks > 0 ? 0 : leastRanks(),
                List.copyOf(groups.values()),
                assumptions(),
                warnings));
    }

    /** A JSON dump that is cut short has lost its list of groups, and with it the size of the job. */
    private List<String> assumptions() {
        List<String> assumptions = new ArrayList<>();
        if (ranks == 0) {
            assumptions.add("the job has as many ranks as the replay; the dump does not give their number"
                    + (leastRanks() > 1 ? ", but its calls show " + leastRanks() + " or more" : ""));
        }
        Map<Integer, List<String>> unlisted = new TreeMap<>();
        impliedSizes.forEach((group, size) -> {
            if (size > 1 && size != ranks && !members.containsKey(group.name())) {
                unlisted.computeIfAbsent(size, _ -> new ArrayList<>()).add("'" + group.label() + "'");
            }
        });
        unlisted.values().stream()
                .filter(names -> names.size() > 1)
                .forEach(names -> assumptions.add("the groups " + Words.some(names, 3, ", ")
                        + " have the same ranks; if not, set group_stride in the CSV"));
        return assumptions;
    }

    private int leastRanks() {
        return Stream.of(
                        impliedSizes.values().stream(),
                        members.values().stream().flatMap(List::stream).map(rank -> rank + 1),
                        entries.stream()
                                .map(entry -> Math.max(
                                                entry.call().self(),
                                                entry.call().peer())
                                        + 1))
                .flatMap(counts -> counts)
                .reduce(0, Math::max);
    }

    private TracedGroup traced(Group group) {
        List<Integer> listed = members.get(group.name());
        int implied = impliedSizes.getOrDefault(group, 0);
        if (listed != null) {
            return TracedGroup.of(listed);
        } else if (group.description().equals(WORLD)) {
            return TracedGroup.all(ranks);
        } else if (implied > 0) {
            return implied == ranks
                    ? TracedGroup.all(ranks)
                    : TracedGroup.assumed(implied, 1, "the dump does not list them");
        }

        return TracedGroup.all(ranks)
                .assuming("the group '" + group.label() + "' has all ranks; the dump does not list them");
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
