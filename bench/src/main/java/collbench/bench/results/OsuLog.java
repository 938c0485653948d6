package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import collbench.bench.results.LogLines.Line;
import collbench.core.collective.Collectives;
import collbench.core.result.Status;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the runs of the OSU micro-benchmarks in a job's output. Sizes stay as printed. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class OsuLog {
    private static final Pattern HEADING =
            Pattern.compile("#\\s*((?:Size\\s|Avg\\.? Latency|Overall\\(us|Operation +Million).*)");

    /** Tells a heading of unknown columns from a remark that starts with "Size". */
    private static final Pattern UNIT = Pattern.compile("[(\\[]\\w{1,5}[)\\]]|\\w/s");

    private static final Pattern DATATYPE = Pattern.compile("# Datatype: MPI_(\\w+)");
    private static final Pattern ROW =
            Pattern.compile("\\d++(?:[.,]\\d*+)*+(?: ++(?:-?\\d|-?nan\\b|inf\\b)\\S*+(?: .*)?)?");
    private static final Pattern ROW_START = Pattern.compile("\\d++ ++\\d++[.,]\\d\\d");

    /** What is left of a row that other output has run into. */
    private static final Pattern ROW_AT_END = Pattern.compile("\\d {4,}+\\d++\\.\\d\\d(?: |$)");

    /** Flux lists a job's tasks as blocks of first node, nodes, tasks on each, and repeats. */
    private static final Pattern FLUX_TASKS =
            Pattern.compile("\"taskmap\":.{0,20}\"map\":\\[\\[\\d+,(\\d{1,4}),(\\d{1,4}),1\\]\\]");

    private static final String FAN = "pt2pt_bandwidth_fan";

    private final List<ParsedRun> drafts = new ArrayList<>();
    private final List<String> unreadTables = new ArrayList<>();

    /** The run of the last title, until a table begins that is not its own. */
    private @Nullable ParsedRun current;

    private boolean hasHeading;

    /** The title before the last had no heading either, so the next two headings may be of two jobs. */
    private boolean twoTitlesWait;

    private @Nullable OsuColumns columns;
    private String type = "";

    /** A run of several types names each one, and then repeats its heading. */
    private boolean nextTypeBegan;

    private OsuCommand echoed = OsuCommand.NONE;

    /** The neighbourhood tests print their grid before their title. */
    private boolean afterGrid;

    private final Set<Integer> jobRanks = new HashSet<>();

    /** A table has no footer. Once the next command is echoed, errors and figures may be that program's. */
    private boolean nextCommandBegan;

    private long lastBytes;

    /** Returns whether the line opens a run or a table. */
    boolean accept(Line line) {
        String text = line.text();
        if (text.contains("osu_") && !text.contains("VALIDATION ERROR")) {
            echoed = OsuCommand.of(text);
        }
        if (OsuTitle.in(text) instanceof OsuTitle title) {
            start(title, line);
            return true;
        }
        if (found(FLUX_TASKS, text, "taskmap") instanceof Matcher tasks) {
            jobRanks.add(Integer.parseInt(tasks.group(1)) * Integer.parseInt(tasks.group(2)));
        } else if (found(HEADING, text, "#") instanceof Matcher heading) {
            return readHeading(heading.group(1), line);
        } else if (text.startsWith("Dimensions size =")) {
            afterGrid = true;
        } else if (current != null) {
            readBody(line, current);
        }
        return false;
    }

    /** The text ends in a host's name, and there is no telling where that starts. */
    void acceptBeforeDebugMessage(Line line) {
        if (current != null && columns != null && ROW_START.matcher(line.text()).lookingAt()) {
            current.warnOfDamagedRow(line.number());
        }
    }

    void endTable() {
        columns = null;
    }

    /** The line and the cause of each table that is in no run. */
    List<String> unreadTables() {
        return unreadTables;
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

    private void start(OsuTitle title, Line line) {
        twoTitlesWait = current != null && !hasHeading;
        leaveRun();
        if (!title.hasNoTable()) {
            ParsedRun draft = new ParsedRun(Runs.OSU, line.number());
            draft.collective = nameOf(title);
            draft.run.backend = title.backend();
            draft.run.memory = title.memory();
            draft.run.binding = title.binding();
            draft.run.toolVersion = title.version();
            draft.run.ranks = echoed.ranks();
            drafts.add(draft);
            current = draft;
            type = draft.reduces() ? "float" : "char"; // What OSU used before it began to print the type.
        }
        echoed = echoed.isLoop() ? echoed : OsuCommand.NONE;
        afterGrid = false;
        hasHeading = false;
    }

    /** Three programs print the title of another. */
    private String nameOf(OsuTitle title) {
        String program = echoed.program();
        if (title.collective().equals("alltoallw") && (afterGrid || program.equals("osu_neighbor_alltoallw"))) {
            return "neighborhood_alltoallw";
        }
        return title.collective().equals(OsuTitle.BANDWIDTH) && program.startsWith("osu_bw_fan")
                ? program.replace("osu_bw_fan", FAN)
                : title.collective();
    }

    private boolean readHeading(String heading, Line line) {
        OsuColumns named = OsuColumns.of(heading);
        boolean mayBeOsus = heading.contains("(us)") || (!drafts.isEmpty() && found(UNIT, heading) != null);
        if (!named.areKnown() && !mayBeOsus) {
            return false;
        }
        ParsedRun draft = current;
        if (draft == null || (hasHeading && !nextTypeBegan)) {
            if (draft != null && twoTitlesWait) {
                throw ParsedRun.twoJobs(line.number(), "is the second heading under two titles");
            }
            skipTable(line, "has no '# OSU' title above it to say what it measured");
        } else if (!named.areKnown()) {
            skipTable(line, "has columns that are not read");
        } else {
            columns = named.hasTime() && measuresBandwidth(draft) ? fanColumns(named, draft, line) : named;
            hasHeading = true;
            nextTypeBegan = false;
            lastBytes = -1;
            nextCommandBegan = false;
        }
        return true;
    }

    private static boolean measuresBandwidth(ParsedRun draft) {
        return OsuTitle.BANDWIDTH.equals(draft.collective)
                || String.valueOf(draft.collective).startsWith(FAN);
    }

    /** Only osu_bw_fan_in and osu_bw_fan_out put a heading for times under this title, and their figures are MB/s. */
    private static OsuColumns fanColumns(OsuColumns named, ParsedRun draft, Line line) {
        if (OsuTitle.BANDWIDTH.equals(draft.collective)) {
            draft.collective = FAN;
            draft.warn("the table on line " + line.number() + " is of osu_bw_fan_in or osu_bw_fan_out, and does not say"
                    + " which; its figures are read as MB/s");
        }
        return named.asRates();
    }

    /** A title with only this table under it is no run, not even a failed one. */
    private void skipTable(Line line, String cause) {
        unreadTables.add("the table on line " + line.number() + " " + cause);
        if (current != null && !hasHeading) {
            drafts.removeLast();
        }
        leaveRun();
    }

    private void leaveRun() {
        current = null;
        endTable();
    }

    private void readBody(Line line, ParsedRun draft) {
        String text = line.text();
        if (found(DATATYPE, text, "Datatype") instanceof Matcher datatype) {
            String next = ParsedRun.typeOfMpi(datatype.group(1));
            nextTypeBegan = draft.rows.isEmpty()
                    ? !next.equals(type)
                    : !draft.rows.getLast().type.equals(next);
            type = next;
            lastBytes = -1;
        } else if (text.contains("Send Buffer on ")) {
            readBuffers(text, draft);
        } else if (text.contains("window size: varied")) {
            skipTable(line, "has a column for each window size, which is not read; run osu_mbw_mr without -V");
        } else if (columns == null) {
            if (draft.rows.isEmpty() && ROW_START.matcher(text).lookingAt()) {
                draft.warn("the row on line " + line.number() + " has no heading above it");
            }
        } else if (Cells.startsWithDigit(text) && ROW.matcher(text).matches()) {
            readRow(line, draft, columns);
        } else if (Launchers.echoesCommand(text)) {
            nextCommandBegan = true;
        } else if (!nextCommandBegan && Launchers.reportsAbort(text)) {
            draft.fail(Status.ERROR, text);
        } else if (!nextCommandBegan && found(ROW_AT_END, text, ".") != null) {
            draft.warnOfDamagedRow(line.number());
        }
    }

    /** This line stands before the heading of a test between two ranks. Those of NCCL and RCCL start with it. */
    private void readBuffers(String text, ParsedRun draft) {
        if (hasHeading || Collectives.find(String.valueOf(draft.collective)).isPresent()) {
            leaveRun();
        } else if (text.contains("Send Buffer on HOST (H) and Receive Buffer on HOST")) {
            draft.run.memory = "host";
        }
    }

    private void readRow(Line line, ParsedRun draft, OsuColumns layout) {
        List<String> cells = Cells.of(line.text());
        boolean cut = layout.isCut(line, cells);
        if (cut || !layout.isWhole(cells)) {
            if (!nextCommandBegan) {
                draft.warnOfDamagedRow(line.number());
            }
            if (cut && !nextCommandBegan) {
                draft.fail(Status.INCOMPLETE, "the log ends within a row");
            }
            return;
        }
        long bytes = layout.bytes(cells);
        if (bytes <= lastBytes) {
            if (!nextCommandBegan) {
                throw ParsedRun.twoJobs(line.number(), "does not follow the size before it");
            }
            draft.warn("the figures on line " + line.number() + " follow another command, and were not read");
            return;
        }
        lastBytes = bytes;
        nextTypeBegan = false;
        layout.fill(draft.addMpiRow(bytes, type), cells);
    }
}
