package collbench.bench.results.trace;

import collbench.bench.results.trace.RankTrace.Format;
import collbench.bench.results.trace.RankTrace.GroupCalls;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;

/** The calls in one rank's trace from PyTorch's profiler, Kineto. */
final class ProfilerTrace {
    private static final String OPERATOR = "record_param_comms";

    /** A call shows in up to three of these. The first that a trace has is counted, as it tells the most. */
    private enum Source {
        OPERATORS,
        KERNELS,
        ANNOTATIONS,
        GLOO
    }

    /** @param ranks the text of a list, of which the profiler gives at most 30 items */
    private record Group(String name, int size, String ranks) {}

    private static final Group UNNAMED = new Group("", 0, "");

    private final Map<Source, Map<Group, CallCounts>> calls = new EnumMap<>(Source.class);
    private final Map<String, List<Integer>> configured = new HashMap<>();
    private int rank = -1;
    private int ranks;
    private long kinds;
    private boolean unevenBlocks;
    /** Some versions of PyTorch give these no operator. */
    private long coalescedWithoutOperator;

    /** Whether an event of this name can be a call. Most of a trace is not, and is skipped unread. */
    static boolean mayBeCall(String name) {
        return name.equals(OPERATOR) || name.contains("ccl") || name.startsWith("gloo:");
    }

    int rank() {
        return rank;
    }

    void distributedInfo(Map<?, ?> info) {
        rank = Values.small(info.get("rank"));
        ranks = Math.max(0, Values.small(info.get("world_size")));
        for (Object group : Values.list(info.get("pg_config"))) {
            configured.put(
                    Values.text(Values.map(group).get("pg_name")),
                    Values.ranks(Values.map(group).get("ranks")));
        }
    }

    void event(String category, String name, Map<?, ?> args) {
        if (args.containsKey("Collective name")) {
            described(name.equals(OPERATOR) ? Source.OPERATORS : Source.KERNELS, args);
            return;
        }
        Matcher title = TorchCall.TITLE.matcher(name);
        if (title.matches()
                && !category.startsWith("gpu_")
                && !title.group("name").equals("coalesced")) {
            unevenBlocks |= title.group("name").endsWith("_oop");
            coalescedWithoutOperator += isCoalescedBlocks(title.group("name")) ? 1 : 0;
            String type = Values.text(Values.first(args.get("Input type")));
            TorchCall.titled(title, type, Values.elements(args.get("Input Dims")), List.of(), 0)
                    .addTo(
                            counts(title.group("backend").equals("gloo") ? Source.GLOO : Source.ANNOTATIONS, UNNAMED),
                            ranks);
        }
    }

    Optional<RankTrace> finish(String file) {
        return calls.keySet().stream().findFirst().map(counted -> {
            List<GroupCalls> groups = new ArrayList<>();
            calls.forEach((source, byGroup) -> byGroup.forEach((group, counts) -> {
                if (source == counted || source == Source.GLOO) {
                    groups.add(new GroupCalls(traced(group), counts, source == counted ? null : TorchCall.ON_THE_CPU));
                }
            }));
            List<String> assumptions = unevenBlocks
                    ? List.of("an all_gather or reduce_scatter of unequal blocks has blocks of this rank's size")
                    : List.of();
            List<String> warnings = counted == Source.OPERATORS && coalescedWithoutOperator > 0
                    ? List.of(
                            file + ": " + Words.count(coalescedWithoutOperator, "coalesced call")
                                    + " of all_gather or reduce_scatter had no size or group, and the workload lacks them; record NCCL's log instead")
                    : List.of();
            return new RankTrace(file, Format.PROFILER, rank, ranks, 0, groups, assumptions, warnings);
        });
    }

    private static boolean isCoalescedBlocks(String name) {
        return name.endsWith("_tensor_coalesced");
    }

    private void described(Source source, Map<?, ?> args) {
        String name = Values.text(args.get("Collective name"));
        String operation = TorchCall.operation(name);
        String groupName = Values.text(args.get("Process Group Name"));
        if (TorchCall.NO_TRAFFIC.contains(operation)) {
            // These have no true group size.
            calls.getOrDefault(source, Map.of()).forEach((group, counts) -> {
                if (group.name().equals(groupName)) {
                    counts.endBatch();
                }
            });
            return;
        }
        if (name.endsWith("_oop") && source == Source.OPERATORS) {
            // The parts of an all_gather or reduce_scatter, which has its own event.
            unevenBlocks = true;
            return;
        }
        coalescedWithoutOperator -= isCoalescedBlocks(name) && source == Source.OPERATORS ? 1 : 0;
        Group group = new Group(
                groupName,
                Math.max(0, Values.small(args.get("Group size"))),
                Values.text(args.get("Process Group Ranks")));
        // PyTorch's barrier is an all-reduce of one float, which is what NCCL logs.
        TorchCall call = operation.equals("barrier")
                ? new TorchCall("allreduce", "float", 1, 1, 0, -1, -1, 0)
                : call(operation, group, args);
        call.addTo(counts(source, group), group.size());
    }

    private TorchCall call(String operation, Group group, Map<?, ?> args) {
        long input = Values.whole(args.get("In msg nelems"), CallCounts.MAX_ELEMENTS);
        long output = Values.whole(args.get("Out msg nelems"), CallCounts.MAX_ELEMENTS);
        double skew = operation.equals("alltoall") && args.containsKey("In split size")
                ? TorchCall.skew(
                        Values.numbers(args.get("In split size")),
                        input,
                        Values.numbers(args.get("Out split size")),
                        output)
                : 0;
        boolean transfer = operation.equals("send") || operation.equals("recv");
        int self = transfer && !group.ranks().contains("...")
                ? Values.ranks(group.ranks()).indexOf(rank)
                : -1;
        // For a send or a receive, "Rank" is the peer within the group.
        return new TorchCall(
                operation,
                Values.text(args.get("dtype")),
                input,
                output,
                skew,
                self,
                Values.small(args.get("Rank")),
                0);
    }

    private CallCounts counts(Source source, Group group) {
        return calls.computeIfAbsent(source, _ -> new LinkedHashMap<>())
                .computeIfAbsent(group, _ -> new CallCounts(() -> kinds++));
    }

    private TracedGroup traced(Group group) {
        int size = group.size();
        if (size == 0) {
            return TracedGroup.all(ranks).assuming("every call is on all ranks; this trace does not name groups");
        }
        List<Integer> listed = Values.ranks(group.ranks());
        for (List<Integer> members : List.of(listed, configured.getOrDefault(group.name(), List.of()))) {
            if (members.size() == size) {
                return TracedGroup.of(members);
            }
        }
        if (size == ranks || size == 1) {
            return TracedGroup.all(size);
        }
        List<Integer> start = Values.ranks(group.ranks().replaceFirst("\\.\\.\\..*", ""));
        if (start.size() < 2 || !group.ranks().contains("...")) {
            return TracedGroup.assumed(size, 1, "the trace does not list them");
        }
        TracedGroup begun = TracedGroup.of(start);
        boolean endFits =
                listed.size() <= start.size() || listed.getLast() == begun.first() + (size - 1L) * begun.stride();
        return new TracedGroup(size, begun.first(), endFits ? begun.stride() : 0, null);
    }
}
