package collbench.bench.results.trace;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a communicator, by their numbers in the job.
 *
 * @param size 0 for all ranks of a job whose size is not known
 * @param stride 0 if the ranks are not evenly spaced
 * @param assumption what stands in for what the trace did not tell
 */
record TracedGroup(
        int size, int first, int stride, @Nullable String assumption) {
    static TracedGroup of(List<Integer> ranks) {
        List<Integer> sorted = ranks.stream().sorted().toList();
        int first = sorted.getFirst();
        int stride = sorted.size() == 1 ? 1 : sorted.get(1) - first;
        boolean even = IntStream.range(0, sorted.size()).allMatch(i -> sorted.get(i) == first + (long) i * stride);
        return new TracedGroup(sorted.size(), first, even ? stride : 0, null);
    }

    static TracedGroup all(int ranks) {
        return new TracedGroup(ranks, 0, 1, null);
    }

    static TracedGroup assumed(int size, int stride, String why) {
        String spacing = stride == 1 ? "neighbours" : stride + " apart";
        return new TracedGroup(size, 0, stride, "the ranks in a group of " + size + " are " + spacing + "; " + why);
    }

    TracedGroup assuming(String what) {
        return new TracedGroup(size, first, stride, what);
    }

    /** Why no row can stand for this group, in a job of so many ranks (0 if that is not known). */
    Optional<String> refusal(int ranks) {
        long span = (long) size * stride;
        if (size == 1) {
            return Optional.of("a group of one rank has no traffic");
        } else if (stride == 0) {
            return Optional.of("the group's ranks are not evenly spaced");
        } else if (size > 0 && (span > WorkloadCsv.MAX_RANKS || ranks % span != 0 || first / stride % size != 0)) {
            return Optional.of("the job does not divide into such groups");
        }
        return Optional.empty();
    }

    String label() {
        return WorkloadSummary.groups(size, Math.max(1, stride));
    }
}
