package collbench.bench.results;

import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What analysis needs to know about runs that other tools made. */
public final class Runs {
    /** The collective of a table that does not name it, and fits several. */
    public static final String UNKNOWN = "unknown";

    public static final String OSU = "osu";

    /** OSU's size for these is one rank's block, where nccl-tests' is all the blocks together. */
    private static final Set<String> OSU_SIZE_IS_A_BLOCK =
            Set.of("all_gather", "alltoall", "alltoallv", "gather", "scatter");

    private Runs() {}

    public static boolean lacksCollective(RunResult run) {
        return run.points().stream().anyMatch(point -> point.collective().equals(UNKNOWN));
    }

    /** Why the run's collective is unknown, and what to do about it. */
    public static String askForCollective(RunResult run) {
        List<String> candidates = Inference.candidates(run.points(), groupRanks(run));
        return "the log does not name its collective"
                + (candidates.isEmpty() ? "" : ", and its table fits " + String.join(" or ", candidates))
                + "; name it with --collective";
    }

    /** The ranks that take part in one operation, if the run says. */
    public static @Nullable Integer groupRanks(RunResult run) {
        return run.groupRanks() != null ? run.groupRanks() : run.ranks();
    }

    /** Whether {@link #inCommonTerms} must leave this collective's sizes as those of one rank's block. */
    public static boolean lacksRanksForSizes(RunResult run, String collective) {
        return run.tool().equals(OSU) && run.ranks() == null && OSU_SIZE_IS_A_BLOCK.contains(collective);
    }

    /** The run's points with sizes and bandwidths as nccl-tests defines them, as far as the rank count is known. */
    public static List<Point> inCommonTerms(RunResult run) {
        return run.tool().equals(OSU)
                ? run.points().stream()
                        .map(point -> fromOsu(point, run.ranks()))
                        .toList()
                : run.points();
    }

    private static Point fromOsu(Point point, @Nullable Integer ranks) {
        String name = point.collective();
        if (ranks == null && OSU_SIZE_IS_A_BLOCK.contains(name)) {
            return point;
        }
        long bytes = ranks != null && OSU_SIZE_IS_A_BLOCK.contains(name) ? point.bytes() * ranks : point.bytes();
        Double algbwGbS = point.algbwGbS();
        if (algbwGbS == null && point.timeUs() != null && point.timeUs() > 0) {
            algbwGbS = bytes / point.timeUs() / 1e3;
        }
        Double busbwGbS = name.startsWith("pt2pt_") ? algbwGbS : null;
        Optional<Collective> collective = Collectives.find(name);
        if (algbwGbS != null && ranks != null && collective.isPresent()) {
            busbwGbS = algbwGbS * collective.get().busFactor(ranks);
        }
        Point.Builder common = new Point.Builder(point);
        common.bytes = bytes;
        common.algbwGbS = algbwGbS;
        common.busbwGbS = busbwGbS;
        return common.build();
    }

    public static RunResult.Builder copyOf(RunResult run) {
        RunResult.Builder copy = new RunResult.Builder();
        copy.tool = run.tool();
        copy.toolVersion = run.toolVersion();
        copy.status = run.status();
        copy.verdict = run.verdict();
        copy.findings.addAll(run.allFindings());
        copy.error = run.error();
        copy.startTime = run.startTime();
        copy.endTime = run.endTime();
        copy.arguments.addAll(run.arguments());
        copy.ranks = run.ranks();
        copy.groupRanks = run.groupRanks();
        copy.split = run.split();
        copy.slurmJobId = run.slurmJobId();
        copy.slurmNodeList = run.slurmNodeList();
        copy.backend = run.backend();
        copy.memory = run.memory();
        copy.binding = run.binding();
        copy.transport = run.transport();
        copy.network = run.network();
        copy.method = run.method();
        copy.libraries.putAll(run.libraries());
        copy.settings.putAll(run.settings());
        copy.labels.putAll(run.labels());
        copy.devices.addAll(run.devices());
        copy.warnings.addAll(run.warnings());
        copy.skipped.addAll(run.skipped());
        copy.portCounters.addAll(run.portCounters());
        copy.suspects = run.suspects();
        copy.survey = run.survey();
        copy.points.addAll(run.points());
        return copy;
    }
}
