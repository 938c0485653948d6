package collbench.bench.results.trace;

import collbench.bench.results.trace.CallCounts.Approximation;
import collbench.bench.results.trace.CallCounts.Call;
import collbench.bench.results.trace.CallCounts.Kind;
import collbench.bench.results.trace.CallCounts.Omitted;
import collbench.bench.results.trace.CallCounts.Total;
import collbench.bench.results.trace.JobWorkload.LeftOut;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.bench.results.trace.RankTrace.GroupCalls;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a rank's calls into a workload. Each call ends in a row, or is listed as left out. */
final class TraceRows {
    private record Counted(GroupCalls on, Kind kind, Total total) {}

    private final RankTrace trace;
    private final Map<Row, Long> rows = new LinkedHashMap<>();
    private final Map<Omitted, Total> leftOut = new LinkedHashMap<>();
    private final Map<Approximation, Total> approximations = new EnumMap<>(Approximation.class);
    private final Set<String> assumptions;
    private long bytes;

    private TraceRows(RankTrace trace) {
        this.trace = trace;
        this.assumptions = new LinkedHashSet<>(trace.assumptions());
    }

    static JobWorkload of(RankTrace trace, List<String> warnings) {
        return new TraceRows(trace).workload(warnings);
    }

    private JobWorkload workload(List<String> warnings) {
        List<Counted> all = new ArrayList<>();
        for (GroupCalls on : trace.groups()) {
            on.counts().endBatch();
            on.counts().totals().forEach((kind, total) -> all.add(new Counted(on, kind, total)));
            if (refusal(on).isEmpty()) {
                on.counts()
                        .approximations()
                        .forEach((kind, total) -> add(approximations, kind, total.calls, total.bytes));
            }
        }
        all.sort(Comparator.comparingLong(counted -> counted.total().order));
        all.forEach(this::place);
        approximations.forEach(
                (kind, total) -> assumptions.add(kind.assumption + " (" + Words.count(total.calls, "call") + ", "
                        + WorkloadSummary.share(total.bytes, bytes) + " of the bytes)"));
        List<LeftOut> omitted = new ArrayList<>();
        leftOut.forEach(
                (kind, total) -> omitted.add(new LeftOut(kind.operation(), kind.reason(), total.calls, total.bytes)));
        return new JobWorkload(
                trace.source(),
                trace.ranks() > 0 ? trace.ranks() : null,
                trace.leastRanks(),
                Row.of(rows),
                omitted,
                List.copyOf(assumptions),
                warnings);
    }

    private void place(Counted counted) {
        TracedGroup group = counted.on().group();
        long calls = counted.total().calls;
        Optional<String> refusal = refusal(counted.on());
        switch (counted.kind()) {
            case Omitted omitted ->
                leaveOut(omitted.operation(), group, refusal.orElse(omitted.reason()), calls, counted.total().bytes);
            case Call call -> {
                long each =
                        Math.multiplyExact(call.elements() * call.type().bytes(), call.perRank() ? group.size() : 1);
                long together = Math.multiplyExact(each, calls);
                if (refusal.isPresent() || each == 0) {
                    leaveOut(call.collective().label(), group, refusal.orElse(CallCounts.NO_SIZE), calls, together);
                    return;
                }
                rows.merge(
                        new Row(call.collective(), call.type(), each, 0, group.size(), group.stride()),
                        calls,
                        Long::sum);
                bytes = Math.addExact(bytes, together);
                if (group.assumption() != null) {
                    assumptions.add(group.assumption());
                }
            }
        }
    }

    private Optional<String> refusal(GroupCalls on) {
        return Optional.ofNullable(on.omission()).or(() -> on.group().refusal(trace.ranks()));
    }

    private void leaveOut(String operation, TracedGroup group, String reason, long calls, long together) {
        add(leftOut, new Omitted(operation + " " + group.label(), reason), calls, together);
        bytes = Math.addExact(bytes, together);
    }

    private static <K> void add(Map<K, Total> totals, K kind, long calls, long bytes) {
        totals.computeIfAbsent(kind, _ -> new Total(0)).add(calls, bytes);
    }
}
