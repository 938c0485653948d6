package collbench.bench.results.trace;

import collbench.bench.results.trace.JobWorkload.LeftOut;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Groups;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Where a workload's bytes go, what was left out and what was assumed, as lines for a person. */
public final class WorkloadSummary {
    private WorkloadSummary() {}

    /** All of it but the warnings. Shares are of all bytes, with those that were left out. */
    public static List<String> lines(JobWorkload workload) {
        List<String> lines = new ArrayList<>(List.of("Read " + workload.source() + "."));
        Map<String, List<Row>> alike = workload.rows().stream()
                .collect(Collectors.groupingBy(
                        row -> row.collective().label() + " " + groups(row.groupSize(), row.groupStride()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        long total = workload.totalBytes();
        if (!alike.isEmpty()) {
            lines.add("Where the bytes go:");
        }
        alike.entrySet().stream()
                .sorted(Comparator.comparingLong(kind -> -bytes(kind.getValue())))
                .forEach(kind -> lines.add(line(
                        kind.getKey(),
                        kind.getValue().stream().mapToLong(Row::calls).sum(),
                        bytes(kind.getValue()),
                        total)));
        lines.addAll(caveats(workload));
        return lines;
    }

    /** What was left out and what was assumed; no lines if there is neither. */
    public static List<String> caveats(JobWorkload workload) {
        List<String> lines = new ArrayList<>();
        long total = workload.totalBytes();

        for (LeftOut left : workload.leftOut()) {
            lines.add("Left out" + (left.bytes() == 0 ? "" : " (" + share(left.bytes(), total) + " of the bytes)")
                    + ": " + amount(left.what(), left.calls(), left.bytes()) + "; " + left.reason() + ".");
        }
        workload.assumptions().forEach(assumption -> lines.add("Assumed: " + assumption + "."));
        return lines;
    }

    /** The CSV has no place for the size of the job, so a group that had all its ranks becomes one of a fixed size. */
    public static Optional<String> howToScaleTheCsv(JobWorkload workload) {
        if (workload.rows().stream().noneMatch(workload::hasAllTracedRanks)) {
            return Optional.empty();
        }
        return Optional.of("In the CSV, the trace's " + workload.ranks() + " ranks are a group of " + workload.ranks()
                + ", whatever the number that you start. To run " + (workload.scales() ? "the" : "those")
                + " rows on all ranks, empty their group_size and group_stride"
                + (workload.scales() ? ", or keep four columns with cut -d, -f1-4." : "."));
    }

    /** Such as "in groups of 8", "in groups of 16, 8 apart" or "on all ranks". */
    public static String groups(int size, int stride) {
        return size == Row.ALL_RANKS ? "on all ranks" : new Groups(size, stride).toString();
    }

    private static long bytes(List<Row> rows) {
        return rows.stream().mapToLong(Row::totalBytes).sum();
    }

    private static String line(String what, long calls, long bytes, long total) {
        return String.format(Locale.ROOT, "  %6s  ", bytes == 0 ? "-" : share(bytes, total))
                + amount(what, calls, bytes);
    }

    private static String amount(String what, long calls, long bytes) {
        String exact = bytes < 1024 ? "" : String.format(Locale.ROOT, " (%,d bytes)", bytes);
        return what + ", " + Words.count(calls, "call") + (bytes == 0 ? "" : ", " + Sizes.format(bytes) + exact);
    }

    static String share(long bytes, long total) {
        return Words.percent(bytes == 0 ? 0 : (double) bytes / (double) total);
    }
}
