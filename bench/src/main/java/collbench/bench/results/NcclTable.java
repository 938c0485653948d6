package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.core.result.LibraryChoice;
import collbench.core.result.Method;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Tail;
import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * nccl-tests' table, column for column. For each collective and algorithm, call {@link #header}, {@link #row} for each
 * size and, only if the table is complete, {@link #footer}; {@link #tails} and comments follow the footer.
 */
public final class NcclTable {
    /**
     * Which columns are printed.
     *
     * @param timestamps {@code -S}
     * @param perIteration {@code -I}: four more columns in each half, from the tail pass
     * @param perIterationSkip {@code -K}
     * @param placements {@code -O}
     * @param libraryChoice {@code -A}: three more columns, once in a row
     */
    public record Columns(
            boolean timestamps,
            boolean perIteration,
            int perIterationSkip,
            Placements placements,
            boolean libraryChoice) {
        public static final Columns PLAIN = new Columns(false, false, 0, Placements.BOTH, false);
    }

    public static final String LIBRARY = "library";
    public static final String ABSENT = "N/A";
    private static final int ADAPTIVE_BATCH = 20;
    private static final double MIN_BW_SLACK = 0.9;
    private static final String POINT_HEADING = "# %10s  %12s  %8s  %6s  %6s";
    private static final String HALF = "  %7s  %6s  %6s  %6s";
    private static final String PER_ITERATION = "  %7s  %7s  %7s  %7s";
    private static final String CHOICE = " %7s  %8s  %10s";
    private static final String TAIL_POINT = "# %10s  %8s  %6s  %6s";
    private static final String TAIL_HALF = "  %7s  %7s  %7s  %7s  %7s";

    /** Parsers look for these anywhere in a line. All of them match case, so another case reads the same and is safe. */
    private static final Map<String, String> SAFE_SPELLINGS = Map.of(
            "bandwidth", "Bandwidth",
            "out-of-place", "Out-of-place",
            "Out of bounds", "out of bounds",
            "Rank", "rank",
            "FAILED", "Failed",
            "Test failure", "test failure",
            "Test NCCL failure", "test NCCL failure",
            "Collective test", "collective test");

    private final PrintStream out;
    private final Columns columns;
    private String program = "";

    public NcclTable(PrintStream out, Columns columns) {
        this.out = out;
        this.columns = columns;
    }

    /** {@code run} needs its method and devices, and no points. */
    public void header(RunResult run, String collective, String algorithm) {
        Method method = requireNonNull(run.method());
        program = programName(collective);
        comment(run.tool() + " version " + Objects.toString(run.toolVersion(), "unknown")
                + setting("backend", run.backend())
                + setting("memory", run.memory())
                + setting(
                        "network", run.network() == null ? null : run.network().label())
                + setting("transport", run.transport())
                + setting("binding", run.binding())
                + setting("algorithm", algorithm));
        line("# Collective test starting: " + program);
        describe(method);
        if (!algorithm.equals(LIBRARY)) {
            comment("Algorithm: " + algorithm + ", in place of the library's collective");
        }
        line("#");
        line("# Using devices");
        for (RankInfo rank : run.devices()) {
            line(format(
                    "#  Rank %2d Group %2d Pid %6d on %10s device %2d [%s] %s",
                    rank.rank(),
                    rank.group(),
                    rank.pid(),
                    safe(rank.host()),
                    rank.device(),
                    safe(rank.busId()),
                    safe(rank.deviceName())));
        }
        line("#");
        headings(method.cpuTime() ? "cputime" : "time");
    }

    /** Takes a point for each placement, the one out of place first. */
    public void row(Point... halves) {
        Point first = halves[0];
        line(format("%12d  %12d  %8s  %6s  %6d", first.bytes(), first.count(), first.type(), first.op(), first.root())
                + Arrays.stream(halves).map(this::half).collect(Collectors.joining())
                + (columns.libraryChoice ? choice(first.libraryChoice()) : "")
                + (columns.timestamps ? format("%21s", localTime(Instant.now())) : ""));
    }

    /** {@code points} are this table's; {@code minBusbwGbS} is {@code NCCL_TESTS_MIN_BW}. */
    public void footer(List<Point> points, OptionalDouble minBusbwGbS) {
        long failedChecks = failedChecks(points);
        double average = averageBusbwGbS(points);
        line("# Out of bounds values : " + failedChecks + " " + verdict(failedChecks == 0));
        line("# Avg bus bandwidth    : " + CFormat.general(average) + " "
                + (minBusbwGbS.isPresent() ? verdict(reachesMinimum(average, minBusbwGbS.getAsDouble())) : ""));
        line("#");
        line("# Collective test concluded: " + program);
        line("#");
        line("");
    }

    /** Prints nothing if no point has a tail. */
    public void tails(List<Point> points) {
        if (points.stream().allMatch(point -> point.tail() == null)) {
            return;
        }
        line((format("# %-36s", "Single operations (us)")
                        + eachHalf(inPlace -> format("  %-43s", inPlace ? "in place" : "out of place")))
                .stripTrailing());
        line(format(TAIL_POINT, "size", "type", "redop", "root")
                + eachHalf(_ -> format(TAIL_HALF, "samples", "p50", "p99", "p99.9", "max")));
        for (TableRow row : TableRow.pair(points)) {
            Point first = row.first();
            line(format(TAIL_POINT, first.bytes(), first.type(), first.op(), first.root())
                    + eachHalf(inPlace -> tail(row.half(inPlace))));
        }
        line("#");
    }

    /** Prints one {@code #} line that no parser takes for a part of the table, whatever the text. */
    public void comment(String text) {
        line(("# " + safe(text)).stripTrailing());
    }

    /** Prints the words by which parsers know that a run failed. */
    public void failure(String reason) {
        line("# Test failure: " + safe(reason));
    }

    /** The mean over all rows and both halves; 0 for an empty table. */
    public static double averageBusbwGbS(List<Point> points) {
        return points.stream()
                .map(Point::busbwGbS)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(0);
    }

    /** nccl-tests' rule for {@code NCCL_TESTS_MIN_BW}, which allows a tenth less. */
    public static boolean reachesMinimum(double averageBusbwGbS, double minBusbwGbS) {
        return averageBusbwGbS >= minBusbwGbS * MIN_BW_SLACK;
    }

    static long failedChecks(List<Point> points) {
        return points.stream()
                .filter(point -> point.wrong() != null && point.wrong() > 0)
                .count();
    }

    static String programName(String collective) {
        return collective + "_perf";
    }

    static int iterations(Method method) {
        return Objects.requireNonNullElse(method.iterations(), ADAPTIVE_BATCH);
    }

    static double variationPercent(Tail tail) {
        return tail.meanUs() > 0 ? 100 * tail.deviationUs() / tail.meanUs() : 0;
    }

    static String localTime(Instant time) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
                .format(time.atZone(ZoneId.systemDefault()));
    }

    private void describe(Method method) {
        line(format(
                "# nThread %d nGpus %d minBytes %d maxBytes %d step: %s warmup iters: %d iters: %d agg iters: %d"
                        + " validation: %d graph: %d unalign: %d",
                method.threads(),
                method.gpusPerThread(),
                method.minBytes(),
                method.maxBytes(),
                method.stepFactor() > 1 ? method.stepFactor() + "(factor)" : method.stepBytes() + "(bytes)",
                method.warmupIterations(),
                iterations(method),
                method.aggregatedIterations(),
                method.checkRounds(),
                method.graphLaunches(),
                method.unalignElements()));
        if (method.iterations() == null) {
            comment("Adaptive sampling: each figure is the median of several batches; -n gives one batch");
        }
        if (method.blocking() != 0) {
            comment("Blocking Enabled: "
                    + switch (method.blocking()) {
                        case 1 -> "a wait and a barrier follow every operation";
                        case 2 -> "a wait follows every operation";
                        default -> "a wait and an untimed barrier follow every group of -m operations";
                    });
        }
        if (method.rotatingTensor()) {
            comment("Rotating tensor: operations take turns on two positions in the buffers");
        }
        if (method.cacheFlushInterval() > 0) {
            comment("Cache flush interval: " + method.cacheFlushInterval() + " (operations; the flush is timed)");
        }
        if (columns.perIteration) {
            comment("Per-Iteration Report: i_* come from a separate pass, each operation as long as its slowest rank"
                    + (columns.perIterationSkip > 0 ? "; the first " + columns.perIterationSkip + " are skipped" : ""));
        }
    }

    private void headings(String time) {
        String names = format(HALF, time, "algbw", "busbw", "#wrong");
        String units = format(HALF, "(us)", "(GB/s)", "(GB/s)", "");
        String placements = format("%23s%31s%10s", "out-of-place", "in-place", "");
        if (columns.perIteration) {
            names += format(PER_ITERATION, "i_min", "i_max", "i_p99", "i_cv%");
            units += format(PER_ITERATION, "(us)", "(us)", "(us)", "(%)");
            placements = format("%44s%58s", "out-of-place (+ per-iteration)", "in-place (+ per-iteration)");
        }
        if (columns.placements != Placements.BOTH) {
            String name = columns.placements == Placements.IN_PLACE ? "in-place" : "out-of-place";
            placements = columns.perIteration ? format("%71s", name + " (+ per-iteration)") : format("%35s", name);
        }
        int halves = columns.placements.inPlace().size();
        line(format(POINT_HEADING, "", "", "", "", "") + placements);
        line(format(POINT_HEADING, "size", "count", "type", "redop", "root")
                + names.repeat(halves)
                + (columns.libraryChoice ? format("  %8s  %8s  %10s", "algo", "proto", "nchannels") : "")
                + timestampHeading("timestamp"));
        line(format(POINT_HEADING, "(B)", "(elements)", "", "", "")
                + units.repeat(halves)
                + (columns.libraryChoice ? format(" %28s", "") : "")
                + timestampHeading("%Y-%m-%d %H:%M:%S"));
    }

    private String eachHalf(Function<Boolean, String> textByInPlace) {
        return columns.placements.inPlace().stream().map(textByInPlace).collect(Collectors.joining());
    }

    private String timestampHeading(String text) {
        return columns.timestamps ? format(" %19s", text) : " ";
    }

    private String half(Point point) {
        // nccl-tests gives N/A one character less than a count, and everything after it moves left.
        String text = format(
                        "  %7s  %6s  %6s",
                        number(point.timeUs(), 7), number(point.algbwGbS(), 6), number(point.busbwGbS(), 6))
                + (point.wrong() == null
                        ? "    " + ABSENT
                        : format("  %6s", CFormat.general(point.wrong().doubleValue())));
        if (!columns.perIteration) {
            return text;
        }
        Tail tail = point.tail();
        return text
                + format(
                        PER_ITERATION,
                        tail == null ? ABSENT : number(tail.minUs(), 7),
                        number(point.maxUs(), 7),
                        number(point.p99Us(), 7),
                        tail == null ? ABSENT : number(variationPercent(tail), 7));
    }

    /** As wide as rccl-tests has them, but a long name does not run into the cell before it. */
    private static String choice(@Nullable LibraryChoice choice) {
        return choice == null
                ? format(CHOICE, ABSENT, ABSENT, ABSENT)
                : format(CHOICE, choice.algorithm(), choice.protocol(), Objects.toString(choice.channels(), ABSENT));
    }

    private static String tail(@Nullable Point point) {
        if (point == null || point.tail() == null) {
            return format(TAIL_HALF, 0, ABSENT, ABSENT, ABSENT, ABSENT);
        }
        return format(
                TAIL_HALF,
                point.tail().samples(),
                number(point.p50Us(), 7),
                number(point.p99Us(), 7),
                number(point.p999Us(), 7),
                number(point.maxUs(), 7));
    }

    private static String number(@Nullable Double value, int width) {
        return value == null ? ABSENT : CFormat.fitting(value, width);
    }

    private static String verdict(boolean passed) {
        return passed ? "OK" : "FAILED";
    }

    private static String setting(String name, @Nullable String value) {
        return value == null ? "" : " " + name + "=" + value;
    }

    private static String safe(String text) {
        // Python, in which most parsers are written, also ends a line at a form feed and at Unicode's separators.
        String safe = text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
        for (Map.Entry<String, String> word : SAFE_SPELLINGS.entrySet()) {
            safe = safe.replace(word.getKey(), word.getValue());
        }
        return safe;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would add a dependency.
    public static String format(String layout, Object... values) {
        return String.format(Locale.ROOT, layout, values);
    }

    /** One write a line, since mpirun may put another rank's output between two writes. */
    private void line(String text) {
        byte[] bytes = (text + "\n").getBytes(UTF_8);
        out.write(bytes, 0, bytes.length);
        out.flush();
    }
}
