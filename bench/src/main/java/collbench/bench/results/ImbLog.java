package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import collbench.bench.results.LogLines.Line;
import collbench.core.BenchException;
import collbench.core.result.Point;
import collbench.core.result.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the tables of the Intel MPI Benchmarks: a run for each benchmark and process count. Sizes stay as printed. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class ImbLog {
    private static final Pattern BANNER =
            Pattern.compile("Intel ?\\(R\\) MPI Benchmarks? (?:Suite )?V?(\\d[^,]*),.* part");
    private static final Pattern TITLE = Pattern.compile("^#? *Benchmarking (?:Multi-)?(\\w+) *(?:$|\\()");
    private static final Pattern PROCESSES = Pattern.compile("processes = (\\d{1,7})");
    private static final Pattern GROUPS = Pattern.compile("(\\d{1,7}) groups of (\\d{1,7}) processes");
    private static final Pattern DATATYPE = Pattern.compile("MPI_Datatype( for reductions)? *: *MPI_(\\w+)");
    private static final Pattern HEADING = Pattern.compile("^(?:Group +)?#? *(?:bytes +#?)?repetitions ");
    private static final Pattern NOT_MEASURED =
            Pattern.compile("^(?:\\d+ +)?(\\d+) +(time-out|out-of-mem|int-overflow)");
    private static final Map<String, String> NAMES = Map.of(
            "pingpong", "pt2pt_latency",
            "pingping", "pt2pt_pingping",
            "uniband", "pt2pt_uniband",
            "biband", "pt2pt_biband",
            "bcast", "broadcast");

    /** The mean over the ranks comes first, since OSU and nccl-tests print that. */
    private static final List<String> TIMES = List.of("t_avg[usec]", "t[usec]", "t_pure[usec]");

    private final List<ParsedRun> drafts = new ArrayList<>();
    private @Nullable String version;
    private boolean onGpus;
    private String type = "char";
    private String reductionType = "float";

    /** The benchmark that is being printed, until its successor or the program's last line. */
    private @Nullable ParsedRun current;

    private List<String> columns = List.of();
    private final Set<List<String>> sizes = new HashSet<>();

    /** Returns whether the line opens a table. */
    boolean accept(Line line) {
        String text = line.text();
        if (text.contains("Benchmark")) {
            return readTitle(line);
        } else if (found(HEADING, text, "repetitions") != null) {
            readHeading(line);
            return true;
        } else if (found(DATATYPE, text, "MPI_Datatype") instanceof Matcher datatype) {
            String name = ParsedRun.typeOfMpi(datatype.group(2));
            type = datatype.group(1) == null ? name : type;
            reductionType = datatype.group(1) == null ? reductionType : name;
        } else if (current != null) {
            readBody(line, current);
        }
        return false;
    }

    void endTable() {
        columns = List.of();
    }

    List<ParsedRun> finish() {
        endProgram();
        for (ParsedRun draft : drafts) {
            if (draft.rows.isEmpty()) {
                draft.fail(Status.INCOMPLETE, "the table has no rows");
            }
        }
        // Other programs say "Benchmarking" too.
        return drafts.stream()
                .filter(draft -> !draft.rows.isEmpty() || draft.run.ranks != null || !draft.run.warnings.isEmpty())
                .toList();
    }

    /** Tables that were copied without the banner are not expected to have the last line either. */
    private void endProgram() {
        if (current != null && version != null) {
            current.fail(Status.INCOMPLETE, "the log ends before 'All processes entering MPI_Finalize'");
        }
        current = null;
    }

    private boolean readTitle(Line line) {
        if (found(BANNER, line.text()) instanceof Matcher banner) {
            endProgram();
            version = banner.group(1).strip();
            onGpus = line.text().contains("(GPU)");
        } else if (found(TITLE, line.text()) instanceof Matcher title) {
            String name = title.group(1).toLowerCase(Locale.ROOT);
            start(NAMES.getOrDefault(name, ParsedRun.collectiveOf(name)), line);
        }
        return false;
    }

    private ParsedRun start(@Nullable String collective, Line line) {
        ParsedRun draft = new ParsedRun(Runs.IMB, line.number());
        draft.collective = collective;
        draft.run.toolVersion = version;
        draft.run.backend = "mpi";
        draft.run.memory = onGpus ? null : "host";
        if (version == null && "reduce_scatter".equals(collective)) {
            draft.warn("the table on line " + line.number()
                    + " does not say its version, so its sizes are taken as one rank's block, as since 2019");
        }
        drafts.add(draft);
        current = draft;
        endTable();
        return draft;
    }

    private void readHeading(Line line) {
        if (current == null || !current.rows.isEmpty()) {
            throw BenchException.badInput("the table on line " + line.number()
                    + " has no '# Benchmarking' line of its own to say what it measured");
        }
        columns = Cells.of(line.text().replace('#', ' '));
        sizes.clear();
    }

    private void readBody(Line line, ParsedRun draft) {
        String text = line.text();
        if (text.contains("All processes entering MPI_Finalize")) {
            current = null;
        } else if (text.contains("MODE: ")) {
            // A one-sided benchmark prints a table for each mode.
            ParsedRun mode = draft.rows.isEmpty() ? draft : start(draft.collective, line);
            mode.run.ranks = draft.run.ranks;
            mode.algorithm = text.contains("NON-") ? "non-aggregate" : "aggregate";
        } else if (found(GROUPS, text, " groups of ") instanceof Matcher groups) {
            int each = Math.max(1, Integer.parseInt(groups.group(2)));
            draft.run.groupRanks = each;
            draft.run.ranks = Math.clamp(Long.parseLong(groups.group(1)) * each, each, Integer.MAX_VALUE);
        } else if (found(PROCESSES, text, "processes = ") instanceof Matcher processes) {
            draft.run.ranks = Math.max(1, Integer.parseInt(processes.group(1)));
        } else if (!columns.isEmpty() && Cells.startsWithDigit(text)) {
            readRow(line, draft);
        } else if (version != null && Launchers.reportsAbort(text)) {
            draft.fail(Status.ERROR, text);
        }
    }

    private void readRow(Line line, ParsedRun draft) {
        if (found(NOT_MEASURED, line.text()) instanceof Matcher failure) {
            draft.warn("the size " + failure.group(1) + " on line " + line.number() + " was not measured: "
                    + failure.group(2));
            return;
        }
        List<String> cells = Cells.of(line.text());
        int repetitions = columns.indexOf("repetitions");
        if (!Cells.isCount(cells.getFirst())) {
            return;
        }
        if (repetitions < 0
                || cells.size() != columns.size()
                || !cells.subList(0, repetitions + 1).stream().allMatch(Cells::isCount)
                || cells.stream().anyMatch(cell -> Cells.number(cell) == null)
                || (!columns.getLast().equals("Msg/sec") && Cells.isCut(line, cells.getLast()))) {
            draft.warnOfDamagedRow(line.number());
            return;
        }
        if (!sizes.add(cells.subList(0, repetitions))) {
            throw ParsedRun.twoJobs(line.number(), "repeats a size");
        }
        Map<String, String> named = new HashMap<>();
        for (int column = 0; column < cells.size(); column++) {
            named.put(columns.get(column), cells.get(column));
        }
        Point.Builder row = draft.addMpiRow(
                Objects.requireNonNullElse(Cells.wholeNumber(named.getOrDefault("bytes", "")), 0L),
                draft.reduces() ? reductionType : type);
        row.timeUs = TIMES.stream()
                .filter(named::containsKey)
                .findFirst()
                .map(named::get)
                .map(Cells::number)
                .orElse(null);
        // Beside a time, the rate counts both directions and the slowest rank, and so is not a rate of that time.
        if (row.timeUs == null && Cells.number(named.getOrDefault("Mbytes/sec", "")) instanceof Double rate) {
            boolean binary = version != null && version.matches("\\d\\..*");
            row.algbwGbS = rate * (binary ? 1 << 20 : 1e6) / 1e9;
        }
        if (Cells.number(named.getOrDefault("defects", "")) instanceof Double defects) {
            row.wrong = defects > 0 ? 1L : 0L;
        }
    }
}
