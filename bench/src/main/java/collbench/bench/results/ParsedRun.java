package collbench.bench.results;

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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A run of another tool while it is being read. Its rows become points once the whole run is known. */
final class ParsedRun {
    static final String NCCL_TESTS = "nccl-tests";
    static final String RCCL_TESTS = "rccl-tests";
    static final String UNDER_MIN_BW = "the average bus bandwidth is under NCCL_TESTS_MIN_BW";
    private static final Pattern AMD_DEVICE =
            Pattern.compile("\\b(AMD|Instinct|Radeon|gfx\\d+)|^Device \\p{XDigit}{4}$");
    private static final Pattern DECIMAL = Pattern.compile("\\d+\\.?\\d*(?:[eE][-+]?\\d+)?");

    final RunResult.Builder run = new RunResult.Builder();
    final List<Point.Builder> rows = new ArrayList<>();
    String algorithm = "library";

    @Nullable
    String collective;

    /** Named by a command that the job echoed, which may be another run's: believed only if the table fits it. */
    @Nullable
    String echoedCollective;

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

    void warnOfDamagedRow(long line) {
        run.warnings.add("the row on line " + line + " is cut short or damaged");
    }

    RunResult build() {
        if (rows.stream().anyMatch(row -> row.wrong != null && row.wrong > 0)) {
            run.status = Status.WRONG_DATA;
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
        if (run.tool.equals(NCCL_TESTS)
                && run.devices.stream()
                        .anyMatch(rank -> AMD_DEVICE.matcher(rank.deviceName()).find())) {
            run.tool = RCCL_TESTS;
        }
        if (run.tool.equals(NCCL_TESTS) || run.tool.equals(RCCL_TESTS)) {
            run.backend = run.tool.substring(0, "nccl".length());
            run.memory = run.tool.equals(NCCL_TESTS) ? "cuda" : "rocm";
        }
        String name = collective != null ? collective : inferredCollective();
        if (rows.isEmpty() && run.error != null && !name.equals(Runs.UNKNOWN)) {
            run.error = name + ": " + run.error; // With no points, nothing else would say what it was.
        }
        run.points.addAll(points(name));
        return run.build();
    }

    private String inferredCollective() {
        List<String> candidates = Inference.candidates(points(Runs.UNKNOWN), run.groupRanks);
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
        return Arrays.stream(DataType.values())
                .filter(known -> known.label().equals(type))
                .map(DataType::bytes)
                .findFirst()
                .orElse(type.matches("fp8.*|char") ? 1 : 0);
    }

    /** Null for {@code N/A}, {@code nan}, {@code inf} and anything else that is no finite, unsigned number. */
    static @Nullable Double number(String text) {
        if (!DECIMAL.matcher(text).matches()) {
            return null;
        }
        double value = Double.parseDouble(text);
        return Double.isFinite(value) ? value : null;
    }

    static @Nullable Long wholeNumber(String text) {
        Double value = number(text);
        return value == null ? null : (Long) value.longValue();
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
