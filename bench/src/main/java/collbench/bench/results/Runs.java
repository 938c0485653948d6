package collbench.bench.results;

import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.collective.PingPong;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What analysis needs to know about runs that other tools made. */
public final class Runs {
    /** The collective of a table that does not name it, and fits several. */
    public static final String UNKNOWN = "unknown";

    public static final String OSU = "osu";

    /** The Intel MPI Benchmarks. */
    public static final String IMB = "imb";

    /** OSU's and Intel's size for these is one rank's block, where nccl-tests' is all the blocks together. */
    private static final Set<String> SIZE_IS_A_BLOCK =
            Set.of("all_gather", "alltoall", "alltoallv", "gather", "scatter");

    /** Until its release of 2019, Intel's size for reduce_scatter was the whole message. */
    private static final Pattern EARLY_IMB = Pattern.compile("\\d\\.|201[0-8]|2019 (Beta|Technical)");

    private static final Pattern NAMES_A_LINE = Pattern.compile("\\bon line \\d");

    private Runs() {}

    /** One name for the same test in all tools. OSU's and Intel's ping-pong keeps its own in results. */
    public static String commonName(String collective) {
        return collective.equals("pt2pt_latency") ? PingPong.LABEL : collective;
    }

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
        return groupRanks(run) == null && sizeIsABlock(run, collective);
    }

    /** What could not be read of the run's file. Our own runs gave their other warnings when they ran. */
    public static List<String> readingWarnings(RunResult run) {
        return run.tool().equals(RunResult.COLLBENCH)
                ? run.warnings().stream().filter(NAMES_A_LINE.asPredicate()).toList()
                : run.warnings();
    }

    private static boolean sizeIsABlock(RunResult run, String collective) {
        if (run.tool().equals(IMB) && collective.equals("reduce_scatter")) {
            return run.toolVersion() == null
                    || !EARLY_IMB.matcher(run.toolVersion()).lookingAt();
        }
        return isOfMpi(run) && SIZE_IS_A_BLOCK.contains(collective);
    }

    private static boolean isOfMpi(RunResult run) {
        return run.tool().equals(OSU) || run.tool().equals(IMB);
    }

    /** The run's points with sizes and bandwidths as nccl-tests defines them, as far as the rank count is known. */
    public static List<Point> inCommonTerms(RunResult run) {
        return isOfMpi(run)
                ? run.points().stream().map(point -> inCommonTerms(point, run)).toList()
                : run.points();
    }

    private static Point inCommonTerms(Point point, RunResult run) {
        Integer ranks = groupRanks(run);
        String name = point.collective();
        if (lacksRanksForSizes(run, name)) {
            return point;
        }
        long bytes = ranks != null && sizeIsABlock(run, name) ? point.bytes() * ranks : point.bytes();
        Double algbwGbS = point.algbwGbS();
        if (algbwGbS == null && point.timeUs() != null && point.timeUs() > 0) {
            algbwGbS = bytes / point.timeUs() / 1e3;
        }
        Double busbwGbS = name.startsWith("pt2pt_") ? algbwGbS : null;
        Optional<Collective> collective = Collectives.find(name).filter(Collective::hasSize);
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
        copy.stalls = run.stalls();
        copy.soak = run.soak();
        copy.checks = run.checks();
        copy.certificate = run.certificate();
        copy.cliffs = run.cliffs();
        copy.tuning = run.tuning();
        copy.passTimeUs = run.passTimeUs();
        copy.replay = run.replay();
        copy.points.addAll(run.points());
        return copy;
    }
}
