package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import collbench.bench.results.LogLines.Line;
import collbench.core.BenchException;
import collbench.core.result.Point;
import collbench.core.result.Status;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the runs of the OSU micro-benchmarks in a job's output. Sizes stay as printed. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class OsuLog {
    private static final Pattern TITLE =
            Pattern.compile("# OSU (MPI_?[A-Za-z_]*|[A-Za-z]+)(?:-(\\w+))? (.*?) ?Test(?: v(\\S+))?");
    private static final Pattern HEADING = Pattern.compile("#\\s*(Size\\s.*|Avg Latency.*|Overall\\(us.*)");
    private static final Pattern COLUMN =
            Pattern.compile("Transmit Size|Size|Iterations|Validation|MB/s|Messages/s|\\w[\\w. ]*+\\([^)]*\\)");
    private static final Pattern DATATYPE = Pattern.compile("# Datatype: MPI_(\\w+)");
    private static final Pattern ROW = Pattern.compile("\\d++(?:[.,]\\d*+)*+(?: ++\\d\\S*+(?: .*)?)?");
    private static final Pattern FIRST_FIGURE = Pattern.compile("\\d+\\.\\d+");

    /** What is left of a row that other output has run into. */
    private static final Pattern ROW_AT_END = Pattern.compile("\\d {4,}+\\d++\\.\\d\\d(?: |$)");

    private static final Pattern LOOP = Pattern.compile("\\b(?:for|while|until) .*\\bdo ");

    /** Flux lists a job's tasks as blocks of first node, nodes, tasks on each, and repeats. */
    private static final Pattern FLUX_TASKS =
            Pattern.compile("\"taskmap\":.{0,20}\"map\":\\[\\[\\d+,(\\d{1,4}),(\\d{1,4}),1\\]\\]");

    private final List<ParsedRun> drafts = new ArrayList<>();
    private List<String> columns = List.of();
    private String type = "";
    private @Nullable Integer echoedRanks;

    /** A loop is echoed once, for all its runs. */
    private boolean echoedLoop;

    private final Set<Integer> jobRanks = new HashSet<>();

    /** A table has no footer. Once the next command is echoed, errors and figures may be that program's. */
    private boolean nextCommandBegan;

    private long lastBytes;

    /** Returns whether the line opens a run or a table. */
    boolean accept(Line line) {
        String text = line.text();
        if (text.contains("osu_")) {
            readCommand(text);
        }
        if (found(TITLE, text, "OSU ") instanceof Matcher title) {
            start(title, line);
            return true;
        }
        if (found(FLUX_TASKS, text, "taskmap") instanceof Matcher tasks) {
            jobRanks.add(Integer.parseInt(tasks.group(1)) * Integer.parseInt(tasks.group(2)));
        } else if (found(HEADING, text, "#") instanceof Matcher heading) {
            return readHeading(heading.group(1), line);
        } else if (!drafts.isEmpty()) {
            readBody(line, drafts.getLast());
        }
        return false;
    }

    void endTable() {
        columns = List.of();
    }

    /** Several commands on one line tell the ranks only if they agree. */
    private void readCommand(String text) {
        String[] parts = text.split("osu_", -1);
        List<@Nullable Integer> asked = Arrays.stream(parts, 0, parts.length - 1)
                .<@Nullable Integer>map(Launchers::ranksOf)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        echoedRanks = asked.size() == 1 ? asked.getFirst() : null;
        echoedLoop = LOOP.matcher(text).find();
    }

    private boolean readHeading(String heading, Line line) {
        if (!heading.contains("(us)") && !heading.contains("MB/s")) {
            return false;
        }
        if (drafts.isEmpty()) {
            throw BenchException.badInput(
                    "the table on line " + line.number() + " has no '# OSU' title above it to say what it measured");
        }
        columns = COLUMN.matcher(heading)
                .results()
                .map(column -> column.group().replace(" ", ""))
                .toList();
        lastBytes = -1;
        nextCommandBegan = false;
        return true;
    }

    List<ParsedRun> finish() {
        for (ParsedRun draft : drafts) {
            if (draft.run.ranks == null && jobRanks.size() == 1 && !jobRanks.contains(0)) {
                draft.run.ranks = jobRanks.iterator().next();
            }
            if (draft.rows.isEmpty()) {
                draft.fail(Status.INCOMPLETE, "the table has no rows");
            }
        }
        return drafts;
    }

    private void start(Matcher title, Line line) {
        ParsedRun draft = new ParsedRun(Runs.OSU, line.number());
        String model = title.group(1).toLowerCase(Locale.ROOT);
        // One-sided tests carry their name in the first word: MPI_Put.
        draft.collective = model.startsWith("mpi_")
                ? model.substring("mpi_".length()) + "_" + words(title.group(3))
                : testName(title.group(3));
        draft.run.backend = model.startsWith("mpi") ? "mpi" : model;
        draft.run.memory = Objects.toString(title.group(2), "host").toLowerCase(Locale.ROOT);
        draft.run.toolVersion = title.group(4);
        draft.run.ranks = echoedRanks;
        drafts.add(draft);
        echoedRanks = echoedLoop ? echoedRanks : null;
        endTable();
        type = draft.reduces() ? "float" : "char"; // What OSU used before it began to print the type.
    }

    private static String testName(String title) {
        String name = words(title.replace(" Personalized Exchange", "").replace("All-to-All", "Alltoall"));
        if (name.matches("(bi_directional_|multi_\\w*|multiple_)?(latency|bandwidth).*")) {
            return "pt2pt_" + name;
        }
        return ParsedRun.collectiveOf(name.replaceFirst("_latency$", ""));
    }

    private static String words(String title) {
        return title.toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", "_");
    }

    private void readBody(Line line, ParsedRun draft) {
        String text = line.text();
        if (found(DATATYPE, text, "Datatype") instanceof Matcher datatype) {
            type = ParsedRun.typeOfMpi(datatype.group(1));
            lastBytes = -1;
        } else if (text.contains("Send Buffer on HOST (H) and Receive Buffer on HOST")) {
            draft.run.memory = "host";
        } else if (columns.isEmpty()) {
            if (draft.rows.isEmpty() && text.matches("\\d+ +\\d+[.,]\\d\\d( .*)?")) {
                draft.warn("the row on line " + line.number() + " has no heading above it");
            }
        } else if (Cells.startsWithDigit(text) && ROW.matcher(text).matches()) {
            readRow(line, draft);
        } else if (Launchers.echoesCommand(text)) {
            nextCommandBegan = true;
        } else if (!nextCommandBegan && Launchers.reportsAbort(text)) {
            draft.fail(Status.ERROR, text);
        } else if (!nextCommandBegan && found(ROW_AT_END, text, ".") != null) {
            draft.warnOfDamagedRow(line.number());
        }
    }

    private void readRow(Line line, ParsedRun draft) {
        List<String> cells = Cells.of(line.text());
        boolean sized = columns.getFirst().equals("Size");
        boolean cut = !columns.getLast().matches("Iterations|TransmitSize") && Cells.isCut(line, cells.getLast());
        if (cut || !isWhole(cells, sized)) {
            if (!nextCommandBegan) {
                draft.warnOfDamagedRow(line.number());
            }
            if (cut && !nextCommandBegan) {
                draft.fail(Status.INCOMPLETE, "the log ends within a row");
            }
            return;
        }
        long bytes = sized ? Long.parseLong(cells.getFirst()) : 0;
        if (bytes <= lastBytes) {
            if (!nextCommandBegan) {
                throw ParsedRun.twoJobs(line.number(), "does not follow the size before it");
            }
            draft.warn("the figures on line " + line.number() + " follow another command, and were not read");
            return;
        }
        lastBytes = bytes;
        Point.Builder row = draft.addMpiRow(bytes, type);
        for (int i = 0; i < columns.size(); i++) {
            set(row, columns.get(i), cells.get(i));
        }
    }

    /** Every OSU table prints its first figure with decimals, which sets a row apart from a stray pair of numbers. */
    private boolean isWhole(List<String> cells, boolean sized) {
        int first = sized ? 1 : 0;
        if (cells.size() < Math.max(columns.size(), first + 1)
                || (sized && !Cells.isCount(cells.getFirst()))
                || !FIRST_FIGURE.matcher(cells.get(first)).matches()) {
            return false;
        }
        for (int i = 0; i < columns.size(); i++) {
            if (!(columns.get(i).equals("Validation")
                    ? cells.get(i).matches("Pass|Fail")
                    : cells.get(i).matches("[\\d.]+|-?nan|inf"))) {
                return false;
            }
        }
        return cells.size() == columns.size() || !Cells.startsWithDigit(cells.get(columns.size()));
    }

    /** "Min" and "Max" are over the ranks' averages, not over single operations, so they are no tails. */
    private static void set(Point.Builder row, String column, String cell) {
        Double value = Cells.number(cell);
        switch (column) {
            case "AvgLatency(us)", "Latency(us)", "PureComm.(us)" -> row.timeUs = value;
            case "Bandwidth(MB/s)", "Bi-Bandwidth(MB/s)", "MB/s" ->
                row.algbwGbS = value == null
                        ? null
                        : (Double) new BigDecimal(cell).movePointLeft(3).doubleValue();
            case "P50TailLat(us)" -> row.p50Us = value;
            case "P99TailLat(us)" -> row.p99Us = value;
            case "Validation" -> row.wrong = cell.equals("Pass") ? 0L : 1L;
            default -> {}
        }
    }
}
