package collbench.bench.results.trace;

import collbench.bench.results.trace.LoggedProcess.Comm;
import collbench.bench.results.trace.LoggedProcess.Ends;
import collbench.bench.results.trace.LoggedProcess.Rank;
import collbench.bench.results.trace.RankTrace.Format;
import collbench.bench.results.trace.RankTrace.GroupCalls;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Recovers the groups of a logged job. A log numbers ranks only within each communicator, so a rank's number in the job
 * is the one in its largest.
 */
final class LoggedJob {
    private final Map<Rank, Integer> numbers = new HashMap<>();
    private final List<String> assumptions = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Rank lowest;
    private final int size;

    LoggedJob(List<Rank> all) {
        Rank first = all.stream().filter(rank -> rank.hasCalls).min(Rank.ORDER).orElseThrow();
        List<Rank> job = connectedTo(first);
        if (job.size() > first.jobSize()) {
            size = job.size();
            numberByPlace(job);
            assumptions.add("ranks are numbered by host and then by GPU; no communicator has all " + size);
        } else {
            size = first.jobSize();
            job.stream().filter(rank -> rank.jobSize() == size).forEach(rank -> numbers.put(rank, rank.number()));
            if (job.size() < size && first.comms.stream().anyMatch(comm -> comm.size < size)) {
                assumptions.add("the job has " + size + " ranks, as many as its largest communicator");
            }
        }
        lowest = job.stream()
                .filter(rank -> rank.hasCalls)
                .min(Comparator.comparing(this::number, Integer::compareUnsigned))
                .orElseThrow();
        if (!lowest.initialised) {
            assumptions.add("each process is one rank"
                    + (lowest.number() < 0 ? ", and the first on the lowest GPU stands for all" : "")
                    + "; the log has no Init lines (set NCCL_DEBUG_SUBSYS=INIT,COLL)");
        }
        Set<Rank> inJob = Set.copyOf(job);
        long others = all.stream()
                .filter(rank ->
                        rank.hasCalls && rank.number() >= 0 && rank.number() == first.number() && !inJob.contains(rank))
                .count();
        if (others > 0) {
            warnings.add("rank " + first.number() + " appears " + (others + 1)
                    + " times, as it does in the logs of several jobs; only the first of the largest job was read");
        }
    }

    RankTrace trace() {
        if (lowest.dropped) {
            throw CallCounts.tooManyKinds();
        }
        List<GroupCalls> groups = new ArrayList<>();
        for (Comm comm : lowest.comms) {
            if (comm.counts != null) {
                groups.add(new GroupCalls(group(comm), comm.counts, null));
            }
        }
        // A communicator that does not divide the largest shows that the largest is not the whole job.
        boolean sizeHolds = groups.stream()
                .map(GroupCalls::group)
                .allMatch(group -> group.assumption() == null || size % group.size() == 0);
        if (!sizeHolds) {
            assumptions.removeIf(assumption -> assumption.startsWith("the job has "));
        }
        return new RankTrace(
                lowest.process.file,
                Format.LOG,
                number(lowest),
                sizeHolds ? size : 0,
                0,
                groups,
                assumptions,
                warnings);
    }

    private int number(Rank rank) {
        return numbers.getOrDefault(rank, -1);
    }

    /** The ranks that communicators link with this one, which comes first. */
    private static List<Rank> connectedTo(Rank first) {
        List<Rank> found = new ArrayList<>(List.of(first));
        Set<Rank> known = new HashSet<>(found);
        Set<Ends> followed = new HashSet<>();
        for (int next = 0; next < found.size(); next++) {
            for (Comm comm : found.get(next).comms) {
                if (followed.add(comm.ends)) {
                    comm.ends.comms.stream()
                            .map(end -> end.owner)
                            .filter(known::add)
                            .forEach(found::add);
                }
            }
        }
        return found;
    }

    /** Launchers fill one host after another, and an earlier host has lower ranks in the communicators. */
    private void numberByPlace(List<Rank> job) {
        Map<String, Double> meanRank = job.stream()
                .flatMap(rank -> rank.comms.stream())
                .collect(Collectors.groupingBy(
                        comm -> comm.owner.process.host, Collectors.averagingInt(comm -> comm.rank)));
        job.stream()
                .sorted(Comparator.<Rank>comparingDouble(rank -> meanRank.getOrDefault(rank.process.host, 0.0))
                        .thenComparing(rank -> rank.process.host)
                        .thenComparingInt(rank -> rank.device)
                        .thenComparingInt(rank ->
                                rank.comms.stream().mapToInt(comm -> comm.rank).sum()))
                .forEachOrdered(rank -> numbers.put(rank, numbers.size()));
    }

    private TracedGroup group(Comm comm) {
        if (comm.size == size || comm.size == 1) {
            return TracedGroup.all(comm.size);
        }
        List<Comm> ends = comm.ends.comms.stream()
                .filter(end -> number(end.owner) >= 0)
                .sorted(Comparator.comparingInt(end -> end.rank))
                .toList();
        if (ends.size() == comm.size) {
            return TracedGroup.of(ends.stream().map(end -> number(end.owner)).toList());
        }
        return ends.size() > 1 && ends.getFirst().rank < ends.getLast().rank ? fromSome(comm, ends) : fromOne(comm);
    }

    private TracedGroup fromSome(Comm comm, List<Comm> ends) {
        Comm low = ends.getFirst();
        int stride = (number(ends.getLast().owner) - number(low.owner)) / (ends.getLast().rank - low.rank);
        long first = number(low.owner) - (long) low.rank * stride;
        boolean even = stride > 0
                && first >= 0
                && ends.stream().allMatch(end -> number(end.owner) == first + (long) end.rank * stride);
        return even
                ? new TracedGroup(
                        comm.size,
                        (int) first,
                        stride,
                        "the ranks of a group of " + comm.size
                                + " that have no log here are spaced like those that have")
                : new TracedGroup(comm.size, 0, 0, null);
    }

    /** A group with 2 of the 8 ranks of each of several hosts has every fourth rank. */
    private TracedGroup fromOne(Comm comm) {
        int onHost = lowest.localRanks();
        if (comm.localRanks > 0
                && comm.localRanks < comm.size
                && onHost > comm.localRanks
                && onHost % comm.localRanks == 0) {
            int stride = onHost / comm.localRanks;
            if (size % ((long) comm.size * stride) == 0) {
                return TracedGroup.assumed(
                        comm.size,
                        stride,
                        "it has " + comm.localRanks + " of this host's " + onHost
                                + " ranks, and the logs of all ranks would tell");
            }
        }
        return TracedGroup.assumed(
                comm.size,
                1,
                comm.ends.number >= 0 ? "the logs of all ranks would tell" : "the log does not tell which they are");
    }
}
