package collbench.bench.results;

import collbench.core.BenchException;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run of another tool while it is being read. Its rows become points once the whole run is known. */
final class ParsedRun {
    static final String NCCL_TESTS = "nccl-tests";
    static final String RCCL_TESTS = "rccl-tests";
    static final String UNDER_MIN_BW = "the average bus bandwidth is under NCCL_TESTS_MIN_BW";
    private static final Pattern AMD_DEVICE =
            Pattern.compile("\\b(AMD|Instinct|Radeon|gfx\\d+)|^Device \\p{XDigit}{4}$");
    private static final Pattern NVIDIA_DEVICE =
            Pattern.compile("\\b(NVIDIA|Tesla|GeForce|Quadro|TITAN|RTX|G?[ABHV][1-38]00|L40S?|A[134]0G?)\\b");
    private static final Map<String, Integer> ELEMENT_BYTES =
            Arrays.stream(DataType.values()).collect(Collectors.toMap(DataType::label, DataType::bytes));
    private static final Map<String, String> MPI_TYPES = Map.of("BYTE", "char", "INT", "int32");
    private static final int MAX_WARNINGS = 20;
    private static final int MAX_SPREAD_RANKS = 1 << 14;

    final RunResult.Builder run = new RunResult.Builder();
    final List<Point.Builder> rows = new ArrayList<>();
    String algorithm = "library";

    @Nullable
    String collective;

    /** Named by a command that the job echoed, which may be another run's: believed only if the table fits it. */
    @Nullable
    String echoedCollective;

    /** The host that pdsh or clush named before the run's lines, or empty. */
    String labelledHost = "";

    /** rccl-tests prints the same table, so the layout alone does not tell. */
    boolean saysCuda;

    private int unlistedWarnings;
    private long lastWarnedLine;
    private final long firstLine;

    ParsedRun(String tool, long firstLine) {
        run.tool = tool;
        this.firstLine = firstLine;
    }

    long firstLine() {
        return firstLine;
    }

    /** Keeps the first cause, since the later ones follow from it. */
    void fail(Status status, String reason) {
        if (run.error == null) {
            run.status = status;
            run.error = reason;
        }
    }

    /** {@code text} says "on line N", by which {@link Runs#readingWarnings} knows it. */
    void warn(String text) {
        if (run.warnings.size() < MAX_WARNINGS) {
            run.warnings.add(text);
        } else {
            unlistedWarnings++;
        }
    }

    void warnOfDamagedRow(long line) {
        warn(damagedRow(line));
        lastWarnedLine = line;
    }

    static String damagedRow(long line) {
        return "the row on line " + line + " is cut short or damaged";
    }

    static BenchException twoJobs(long line, String sign) {
        return BenchException.badInput("line " + line + " " + sign + ", so two jobs seem to have written to it at once;"
                + " give each job its own file, or label their lines as pdsh and srun -l do");
    }

    boolean reduces() {
        return collective != null && collective.contains("reduce");
    }

    /** For a benchmark of MPI, which prints no operation, root or count. */
    Point.Builder addMpiRow(long bytes, String type) {
        Point.Builder row = new Point.Builder();
        row.bytes = bytes;
        row.type = type;
        row.count = bytes / Math.max(1, elementBytes(type));
        row.op = reduces() ? "sum" : "none";
        row.root = Collectives.find(String.valueOf(collective))
                        .filter(Collective::rooted)
                        .isPresent()
                ? 0
                : -1;
        rows.add(row);
        return row;
    }

    RunResult build() {
        if (rows.stream().anyMatch(row -> row.wrong != null && row.wrong > 0)) {
            run.status = Status.WRONG_DATA;
        }
        if (unlistedWarnings > 0) {
            run.warnings.add(unlistedWarnings + " more rows were not read, the last on line " + lastWarnedLine);
        }
        if (!run.devices.isEmpty()) {
            run.devices.sort(Comparator.comparingInt(RankInfo::rank));
            int firstGroup = run.devices.getFirst().group();
            run.ranks = Math.max(run.devices.size(), run.devices.getLast().rank() + 1);
            run.groupRanks = run.ranks
                    - (int) run.devices.stream()
                            .filter(rank -> rank.group() != firstGroup)
                            .count();
        }
        if (run.ranks == null && run.method != null) {
            run.ranks = Inference.confirmedRanks(
                    points(Runs.UNKNOWN), collective, run.method.threads() * run.method.gpusPerThread());
        }
        nameVendor();
        if (run.devices.isEmpty() && !labelledHost.isEmpty()) {
            spreadRanks(run, List.of(labelledHost), "");
        }
        String name = collective != null && !collective.isEmpty() ? collective : inferredCollective();
        if (rows.isEmpty() && run.error != null && !name.equals(Runs.UNKNOWN)) {
            run.error = name + ": " + run.error; // With no points, nothing else would say what it was.
        }
        run.points.addAll(points(name));
        return run.build();
    }

    private void nameVendor() {
        if (run.tool.equals(RCCL_TESTS) || (run.tool.equals(NCCL_TESTS) && lists(AMD_DEVICE))) {
            run.tool = RCCL_TESTS;
            run.backend = "rccl";
            run.memory = "rocm";
        } else if (run.tool.equals(NCCL_TESTS) && (saysCuda || lists(NVIDIA_DEVICE))) {
            run.backend = "nccl";
            run.memory = "cuda";
        }
    }

    private boolean lists(Pattern device) {
        return run.devices.stream().map(RankInfo::deviceName).distinct().anyMatch(device.asPredicate());
    }

    /** Lists the ranks of a run that names only its hosts: in equal shares if there are such, and else one on each. */
    static void spreadRanks(RunResult.Builder run, List<String> hosts, String deviceName) {
        int ranks = run.ranks == null || run.ranks > MAX_SPREAD_RANKS ? 0 : run.ranks;
        int each = hosts.isEmpty() || ranks == 0 || ranks % hosts.size() != 0 ? 1 : ranks / hosts.size();
        for (int rank = 0; rank < each * hosts.size(); rank++) {
            run.devices.add(new RankInfo(rank, 0, -1, hosts.get(rank / each), -1, "", deviceName));
        }
    }

    private String inferredCollective() {
        List<String> candidates =
                Inference.candidates(points(Runs.UNKNOWN), run.groupRanks != null ? run.groupRanks : run.ranks);
        if (echoedCollective != null && candidates.contains(echoedCollective)) {
            return echoedCollective;
        }
        return candidates.size() == 1 ? candidates.getFirst() : Runs.UNKNOWN;
    }

    private List<Point> points(String name) {
        for (Point.Builder row : rows) {
            row.collective = name;
            row.algorithm = algorithm;
            row.bytesPerRank = elementBytes(row.type) == 0 ? row.bytes : row.count * elementBytes(row.type);
        }
        return rows.stream().map(Point.Builder::build).toList();
    }

    /** 0 for a type that is not known. */
    static int elementBytes(String type) {
        return ELEMENT_BYTES.getOrDefault(type, type.startsWith("fp8") || type.equals("char") ? 1 : 0);
    }

    /** Our name for {@code MPI_name}. */
    static String typeOfMpi(String name) {
        return MPI_TYPES.getOrDefault(name, name.toLowerCase(Locale.ROOT));
    }

    /** Our name for a program or test such as {@code build/all_reduce_perf}; a name that we lack is kept. */
    static String collectiveOf(String program) {
        String name = program.substring(program.lastIndexOf('/') + 1);
        return Collectives.find(name)
                .map(Collective::label)
                .orElse(name.toLowerCase(Locale.ROOT).replaceFirst("_perf$", ""));
    }

    /** NCCL's version code as it is usually written: 22803 is 2.28.3, and 2708 is 2.7.8. */
    static String ncclVersion(int code) {
        int major = code < 10_000 ? 1000 : 10_000;
        return code / major + "." + code % major / 100 + "." + code % 100;
    }
}
