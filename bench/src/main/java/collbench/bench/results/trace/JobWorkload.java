package collbench.bench.results.trace;

import collbench.core.collective.Collective;
import collbench.core.data.DataType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The communication of a job, as its lowest rank saw it.
 *
 * @param source what was read, such as {@code nccl.log (NCCL log, rank 0 of 4)}
 * @param ranks the size of the traced job; null for a workload CSV, and where the trace does not tell
 * @param leastRanks where the trace does not tell that size, the fewest ranks that its calls allow; otherwise 0
 * @param rows in the order of their first call; no two differ in their calls alone. Empty only if all was left out.
 * @param assumptions what the trace did not tell, and what was taken in its place
 * @param warnings about files that were cut short or skipped
 */
public record JobWorkload(
        String source,
        @Nullable Integer ranks,
        int leastRanks,
        List<Row> rows,
        List<LeftOut> leftOut,
        List<String> assumptions,
        List<String> warnings) {

    /** A size of these means the same on any number of ranks. That of the others may be each rank's block, or their sum. */
    private static final Set<String> SIZE_IS_FIXED = Set.of("all_reduce", "broadcast", "reduce", "sendrecv");

    public JobWorkload {
        rows = List.copyOf(rows);
        leftOut = List.copyOf(leftOut);
        assumptions = List.copyOf(assumptions);
        warnings = List.copyOf(warnings);
    }

    /**
     * Calls that are alike. A group has {@code groupSize} ranks that are {@code groupStride} apart, and all such groups
     * run at once.
     *
     * @param bytes of one call, as nccl-tests' {@code size}: the larger of a rank's input and output. It is a whole
     *     number of elements, and at least one unless the collective has no size.
     * @param groupSize at least 2, or {@link #ALL_RANKS}
     */
    public record Row(Collective collective, DataType type, long bytes, long calls, int groupSize, int groupStride) {
        public static final int ALL_RANKS = 0;

        public long totalBytes() {
            return Math.multiplyExact(bytes, calls);
        }

        /** From rows that stand for their kind, and the calls of each. */
        static List<Row> of(Map<Row, Long> calls) {
            return calls.entrySet().stream()
                    .map(kind -> kind.getKey().withCalls(kind.getValue()))
                    .toList();
        }

        Row withCalls(long newCalls) {
            return new Row(collective, type, bytes, newCalls, groupSize, groupStride);
        }
    }

    /**
     * Calls that no row stands for.
     *
     * @param what such as {@code send in groups of 2}
     * @param bytes of all these calls together; 0 where the trace does not tell
     */
    public record LeftOut(String what, String reason, long calls, long bytes) {}

    /** Whether the traced job was one group, whose calls mean the same on any number of ranks. */
    public boolean scales() {
        return rows.stream()
                .allMatch(row -> hasAllTracedRanks(row)
                        && SIZE_IS_FIXED.contains(row.collective().label()));
    }

    boolean hasAllTracedRanks(Row row) {
        return ranks != null && row.groupSize() == ranks;
    }

    /** Of the rows and of what was left out. The readers refuse a workload in which this would overflow. */
    public long totalBytes() {
        return Math.addExact(rows.stream().mapToLong(Row::totalBytes).reduce(0, Math::addExact), leftOutBytes());
    }

    public long leftOutBytes() {
        return leftOut.stream().mapToLong(LeftOut::bytes).reduce(0, Math::addExact);
    }
}
