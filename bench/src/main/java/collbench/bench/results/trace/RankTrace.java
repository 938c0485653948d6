package collbench.bench.results.trace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trace tells of one rank, whatever its format.
 *
 * @param rank its number in the job, or -1
 * @param ranks the size of the job, or 0
 * @param leastRanks the fewest ranks that the calls allow, if the size is not known; otherwise 0
 */
record RankTrace(
        String file,
        Format format,
        int rank,
        int ranks,
        int leastRanks,
        List<GroupCalls> groups,
        List<String> assumptions,
        List<String> warnings) {

    enum Format {
        LOG("NCCL or RCCL log"),
        PROFILER("PyTorch profiler trace"),
        FLIGHT_RECORDER("flight recorder dump"),
        CSV("workload CSV");

        final String label;

        Format(String label) {
            this.label = label;
        }
    }

    /** @param omission why all these calls are left out, whatever their group */
    record GroupCalls(
            TracedGroup group, CallCounts counts, @Nullable String omission) {}

    /** A rank of unknown number comes after all others. */
    boolean isBefore(int otherRank) {
        return Integer.compareUnsigned(rank, otherRank) < 0;
    }

    String source() {
        String which = rank < 0 ? "one rank" : "rank " + rank;
        return file + " (" + format.label + ", " + which + (ranks > 0 ? " of " + ranks : "") + ")";
    }
}
