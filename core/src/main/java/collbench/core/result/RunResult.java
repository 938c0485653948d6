package collbench.core.result;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one run produced. In a file, the names are these in snake case, and what is null is left out. What
 * another tool's log may not say can be null.
 *
 * @param tool {@code collbench}, {@code nccl-tests}, {@code rccl-tests} or {@code osu}
 * @param verdict absent from other tools' logs and older results
 * @param findings the gravest first; they stand only with a {@code verdict}
 * @param error what ended the run, unless the status is ok
 * @param startTime ISO 8601, in UTC
 * @param ranks in the whole job
 * @param groupRanks in the group of rank 0, which bandwidths are computed for; fewer than {@code ranks} under a split
 * @param split the value of {@code NCCL_TESTS_SPLIT}, or of {@code NCCL_TESTS_SPLIT_MASK} written as {@code AND 0x…}
 * @param slurmNodeList the job's nodes as Slurm writes them, such as {@code gpu[01-04]}
 * @param network absent from other tools' logs, and where the run ended before it was known
 * @param settings the environment variables that configure the libraries
 * @param portCounters for each RDMA port that was up
 * @param suspects the verdict of {@code locate}, which stands only with a {@code survey}
 * @param stalls the longest that a {@code soak} had, which stand only with one
 * @param checks those that {@code certify} judged, which stand only with a {@code certificate}
 * @param cliffs those that {@code --refine} found; absent without it
 * @param passTimeUs of one pass through the workload of a {@code replay}
 */
public record RunResult(
        int schema,
        String tool,
        @Nullable String toolVersion,
        Status status,
        @Nullable Verdict verdict,
        @Nullable List<Finding> findings,
        @Nullable String error,
        @Nullable String startTime,
        @Nullable String endTime,
        List<String> arguments,
        @Nullable Integer ranks,
        @Nullable Integer groupRanks,
        @Nullable String split,
        @Nullable String slurmJobId,
        @Nullable String slurmNodeList,
        @Nullable String backend,
        @Nullable String memory,
        @Nullable String binding,
        @Nullable String transport,
        @Nullable Network network,
        @Nullable Method method,
        Map<String, String> libraries,
        Map<String, String> settings,
        Map<String, String> labels,
        List<RankInfo> devices,
        List<String> warnings,
        List<Skip> skipped,
        List<PortCounters> portCounters,
        @Nullable List<Suspect> suspects,
        @Nullable Survey survey,
        @Nullable List<StallEvent> stalls,
        @Nullable SoakLog soak,
        @Nullable List<Check> checks,
        @Nullable Certificate certificate,
        @Nullable List<Cliff> cliffs,
        @Nullable Tuning tuning,
        @Nullable Double passTimeUs,
        @Nullable Replay replay,
        List<Point> points) {
    public static final int SCHEMA = 1;
    public static final String COLLBENCH = "collbench";

    public RunResult {
        // An absent list is read as an empty one, which here would say that nobody was found slow.
        suspects = survey == null ? null : suspects;
        stalls = soak == null ? null : stalls;
        findings = verdict == null ? null : findings;
        checks = certificate == null || checks == null ? null : List.copyOf(checks);
        cliffs = cliffs == null ? null : List.copyOf(cliffs);
    }

    /** With those that could not be judged, by scope. None unless the run is of {@code certify}. */
    public List<Check> allChecks() {
        return certificate == null || checks == null
                ? List.of()
                : Stream.concat(checks.stream(), certificate.unjudged().stream())
                        .sorted(Comparator.comparing(Check::scope))
                        .toList();
    }

    /** None where the run has no verdict. */
    public List<Finding> allFindings() {
        return findings == null ? List.of() : findings;
    }

    /** Without a verdict and a network. */
    public RunResult(
            int schema,
            String tool,
            @Nullable String toolVersion,
            Status status,
            @Nullable String error,
            @Nullable String startTime,
            @Nullable String endTime,
            List<String> arguments,
            @Nullable Integer ranks,
            @Nullable Integer groupRanks,
            @Nullable String split,
            @Nullable String slurmJobId,
            @Nullable String slurmNodeList,
            @Nullable String backend,
            @Nullable String memory,
            @Nullable String binding,
            @Nullable String transport,
            @Nullable Method method,
            Map<String, String> libraries,
            Map<String, String> settings,
            Map<String, String> labels,
            List<RankInfo> devices,
            List<String> warnings,
            List<Skip> skipped,
            List<PortCounters> portCounters,
            @Nullable List<Suspect> suspects,
            @Nullable Survey survey,
            List<Point> points) {
        this(
                schema,
                tool,
                toolVersion,
                status,
                null,
                null,
                error,
                startTime,
                endTime,
                arguments,
                ranks,
                groupRanks,
                split,
                slurmJobId,
                slurmNodeList,
                backend,
                memory,
                binding,
                transport,
                null,
                method,
                libraries,
                settings,
                labels,
                devices,
                warnings,
                skipped,
                portCounters,
                suspects,
                survey,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                points);
    }

    /** Gathers a result's parts; whatever is not set is absent. */
    public static final class Builder {
        public String tool = COLLBENCH;
        public @Nullable String toolVersion;
        public Status status = Status.OK;
        public @Nullable Verdict verdict;
        public final List<Finding> findings = new ArrayList<>();
        public @Nullable String error;
        public @Nullable String startTime;
        public @Nullable String endTime;
        public final List<String> arguments = new ArrayList<>();
        public @Nullable Integer ranks;
        public @Nullable Integer groupRanks;
        public @Nullable String split;
        public @Nullable String slurmJobId;
        public @Nullable String slurmNodeList;
        public @Nullable String backend;
        public @Nullable String memory;
        public @Nullable String binding;
        public @Nullable String transport;
        public @Nullable Network network;
        public @Nullable Method method;
        public final Map<String, String> libraries = new TreeMap<>();
        public final Map<String, String> settings = new TreeMap<>();
        public final Map<String, String> labels = new TreeMap<>();
        public final List<RankInfo> devices = new ArrayList<>();
        public final List<String> warnings = new ArrayList<>();
        public final List<Skip> skipped = new ArrayList<>();
        public final List<PortCounters> portCounters = new ArrayList<>();
        public @Nullable List<Suspect> suspects;
        public @Nullable Survey survey;
        public @Nullable List<StallEvent> stalls;
        public @Nullable SoakLog soak;
        public @Nullable List<Check> checks;
        public @Nullable Certificate certificate;
        public @Nullable List<Cliff> cliffs;
        public @Nullable Tuning tuning;
        public @Nullable Double passTimeUs;
        public @Nullable Replay replay;
        public final List<Point> points = new ArrayList<>();

        public RunResult build() {
            return new RunResult(
                    SCHEMA,
                    tool,
                    toolVersion,
                    status,
                    verdict,
                    List.copyOf(findings),
                    error,
                    startTime,
                    endTime,
                    List.copyOf(arguments),
                    ranks,
                    groupRanks,
                    split,
                    slurmJobId,
                    slurmNodeList,
                    backend,
                    memory,
                    binding,
                    transport,
                    network,
                    method,
                    new TreeMap<>(libraries),
                    new TreeMap<>(settings),
                    new TreeMap<>(labels),
                    List.copyOf(devices),
                    List.copyOf(warnings),
                    List.copyOf(skipped),
                    List.copyOf(portCounters),
                    suspects,
                    survey,
                    stalls,
                    soak,
                    checks,
                    certificate,
                    cliffs,
                    tuning,
                    passTimeUs,
                    replay,
                    List.copyOf(points));
        }
    }
}
