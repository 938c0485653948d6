package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import collbench.bench.results.LogLines.Line;
import collbench.core.BenchException;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.Status;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the runs of nccl-tests and rccl-tests in a job's output, and our own tables, which have the same layout. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class NcclTestsLog {
    /** A run's parts in the order printed. Any may be missing; one that comes again starts the next run. */
    private enum Part {
        BANNER,
        NAME,
        PARAMETERS,
        DEVICES,
        TABLE,
        FOOTER
    }

    private static final Pattern BANNER = Pattern.compile("# ([nr]ccl-tests|collbench) version (\\S+)(.*)");
    private static final Pattern BANNER_SETTING = Pattern.compile(" ([\\w-]+)=(.*?)(?= [\\w-]+=|$)");
    private static final Pattern NAME = Pattern.compile("# Collective test starting: (\\S+)");
    private static final Pattern PARAMETERS = Pattern.compile("#\\s*(nThread:? \\d.*)");
    private static final Pattern DEVICE = Pattern.compile("#\\s+Rank\\s+(\\d{1,9})(?:\\s+Group\\s+(\\d{1,9}))?"
            + "\\s+Pid\\s+(\\d{1,18})\\s+on\\s+(\\S+)\\s+device\\s+(-?\\d{1,9})\\s+\\[([^\\]]*)\\](.*)");
    private static final Pattern HEADING = Pattern.compile("#\\s*(size\\s+count\\s+type\\s.*time\\b.*)");
    private static final Pattern FIRST_HEADING = Pattern.compile("#\\s+bytes\\s+N\\s+type\\s");
    private static final Pattern BOUNDS = Pattern.compile("# Out of bounds values\\s*:\\s*(\\d+)");
    private static final Pattern FAILURE = Pattern.compile("Test (?:\\w+ )?failure|Test timeout \\(");
    private static final Pattern PROGRAM = Pattern.compile("\\b([a-z_]++)(?<=_perf|_perf_mpi)\\b");
    private static final Pattern MORE_PARAMETERS = Pattern.compile("[\\w :()]*: \\d+");
    private static final Pattern RCCL_BANNER = Pattern.compile("rccl-tests: Version (\\S+)");
    private static final Pattern TAIL_ROW =
            Pattern.compile("#\\s+\\d+\\s+\\w+\\s+(?:[a-z]+\\s+)?-?\\d+((?:(?:\\s+[\\d.e+NA/]+){5}){1,2})$");
    private static final int MAX_PARAMETERS_CHARS = 1000;
    private static final int TAIL_CELLS_PER_HALF = 5;
    private static final Pattern CACHE_FLUSH = Pattern.compile("# Cache flush interval: (\\d{1,9})\\b");

    private final List<ParsedRun> drafts = new ArrayList<>();
    private final OwnEnding ending = new OwnEnding(drafts);
    private Part part = Part.FOOTER;
    private @Nullable NcclRows rows;

    /** The last line that names a placement, after the one before it in case that they were one line. */
    private String placements = "";

    private Line lastPlacement = new Line(0, "", false);

    private @Nullable String echoed;

    /** The last line of parameters, in case that it was wrapped. */
    private @Nullable Line parameters;

    private final Set<Integer> listedRanks = new HashSet<>();
    private long firstRowWithoutRun;

    /** The row that the next line of our own table of tails belongs to. */
    private int tailRow;

    /** Returns whether the line is a part of a run's table or structure. */
    boolean accept(Line line) {
        String text = line.text();
        // First, since a value may be any text.
        if (ending.acceptNamedValue(text)) {
            return true;
        }
        if (found(FAILURE, text, "Test ") != null) {
            readFailure(line);
        } else if ((rows != null && rows.accept(line)) || readStructure(line)) {
            return true;
        } else if (!text.startsWith("#") && NcclColumns.holdsRow(text)) {
            readStrayRow(line);
        } else if (text.contains("-place")) {
            placements = line.number() == lastPlacement.number() + 1 ? lastPlacement.text() + text : text;
            lastPlacement = line;
        } else {
            readEcho(text);
            if (!drafts.isEmpty()) {
                readDetail(text, drafts.getLast());
                ending.accept(text);
            }
        }
        return false;
    }

    void acceptDebugMessage(String message) {
        if (!drafts.isEmpty()) {
            NcclEnvironment.read(message, drafts.getLast());
        }
    }

    /** A debug message starts with its host's name, and may be glued to the last cell of an unfinished row. */
    void acceptBeforeDebugMessage(Line line) {
        String text = line.text();
        int length = 0;
        for (RankInfo rank : lastRanks()) {
            length = text.endsWith(rank.host()) ? Math.max(length, rank.host().length()) : length;
        }
        String cells = length > 0
                ? text.substring(0, text.length() - length)
                : text.replaceFirst("(?<![A-Za-z])[A-Za-z][\\w.-]*+$", "");
        if ((rows == null || !rows.accept(line.with(cells.strip()))) && NcclColumns.holdsRow(text)) {
            readStrayRow(line);
        }
    }

    List<RankInfo> lastRanks() {
        return drafts.isEmpty() ? List.of() : drafts.getLast().run.devices;
    }

    OptionalLong firstRowWithoutRun() {
        return firstRowWithoutRun == 0 ? OptionalLong.empty() : OptionalLong.of(firstRowWithoutRun);
    }

    void endTable() {
        if (rows != null) {
            rows.close();
            rows = null;
        }
    }

    List<ParsedRun> finish() {
        endTable();
        for (ParsedRun draft : drafts) {
            if (draft.run.status == Status.INCOMPLETE) {
                draft.fail(Status.INCOMPLETE, "the log ends before the table's footer");
            }
        }
        return drafts;
    }

    private ParsedRun enter(Part next, Line line) {
        endTable();
        if (next.compareTo(part) <= 0) {
            ParsedRun draft = new ParsedRun(ParsedRun.NCCL_TESTS, line.number());
            draft.run.status = Status.INCOMPLETE;
            draft.echoedCollective = echoed;
            drafts.add(draft);
            echoed = null;
            listedRanks.clear();
            tailRow = 0;
        }
        part = next;
        return drafts.getLast();
    }

    private boolean readStructure(Line line) {
        String text = line.text();
        if (text.indexOf('#') < 0) {
            return continueParameters(line);
        }
        if (found(BANNER, text, " version ") instanceof Matcher banner) {
            readBanner(banner, enter(Part.BANNER, line));
        } else if (found(NAME, text, "starting") instanceof Matcher name) {
            // A launcher may rename the program; only a name that ends in _perf says which collective it is.
            ParsedRun draft = enter(Part.NAME, line);
            draft.collective = name.group(1).contains("_perf") ? ParsedRun.collectiveOf(name.group(1)) : null;
        } else if (found(PARAMETERS, text, "nThread") instanceof Matcher given) {
            readParameters(line.with(given.group(1)), enter(Part.PARAMETERS, line));
        } else if (text.contains("# Using devices")) {
            enter(Part.DEVICES, line);
        } else if (found(DEVICE, text, "Pid") instanceof Matcher device) {
            readDevice(device, line);
        } else if (found(HEADING, text, "count") instanceof Matcher heading) {
            ParsedRun draft = enter(Part.TABLE, line);
            rows = new NcclRows(draft, new NcclColumns(heading.group(1), placements), line.number());
            placements = "";
            if (rows.has("cputime")) {
                NcclParameters.revise(draft.run, "cputime", 1);
            }
        } else if (found(BOUNDS, text, "bounds") instanceof Matcher bounds) {
            readFooter(!bounds.group(1).equals("0"), line);
        } else if (found(FIRST_HEADING, text, "bytes") != null) {
            // Its sizes and times mean other things, and taking it for a run that printed no table would mislead.
            throw BenchException.badInput("the layout that nccl-tests had until March 2019 is not read");
        } else {
            return text.contains("# Collective test concluded");
        }
        return true;
    }

    private void readParameters(Line line, ParsedRun draft) {
        parameters = line;
        draft.run.method = NcclParameters.fromText(line.text());
        if (line.text().contains("nThread:")) {
            draft.run.tool = ParsedRun.RCCL_TESTS;
        }
    }

    private boolean continueParameters(Line line) {
        if (parameters == null
                || line.number() != parameters.number() + 1
                || parameters.text().length() > MAX_PARAMETERS_CHARS
                || !MORE_PARAMETERS.matcher(line.text()).matches()) {
            return false;
        }
        readParameters(line.with(parameters.text() + line.text()), drafts.getLast());
        return true;
    }

    private void readDevice(Matcher device, Line line) {
        int rank = Integer.parseInt(device.group(1));
        if (part == Part.TABLE && rank > 0) {
            return;
        }
        // The line that announces the list may be lost.
        ParsedRun draft = part == Part.DEVICES ? drafts.getLast() : enter(Part.DEVICES, line);
        if (!listedRanks.add(rank)) {
            throw ParsedRun.twoJobs(line.number(), "lists rank " + rank + " a second time");
        }
        draft.run.devices.add(new RankInfo(
                rank,
                Integer.parseInt(Objects.toString(device.group(2), "0")),
                Long.parseLong(device.group(3)),
                device.group(4),
                Integer.parseInt(device.group(5)),
                device.group(6),
                device.group(7).strip()));
    }

    private void readStrayRow(Line line) {
        if (!drafts.isEmpty()) {
            drafts.getLast().warnOfDamagedRow(line.number());
        } else if (firstRowWithoutRun == 0) {
            firstRowWithoutRun = line.number();
        }
    }

    private static void readBanner(Matcher banner, ParsedRun draft) {
        draft.saysCuda = true;
        draft.run.tool = banner.group(1);
        draft.run.toolVersion = banner.group(2);
        Matcher setting = BANNER_SETTING.matcher(banner.group(3));
        while (setting.find()) {
            String value = setting.group(2);
            switch (setting.group(1)) {
                case "backend" -> draft.run.backend = value;
                case "memory" -> draft.run.memory = value;
                case "network" -> draft.run.network = Network.find(value).orElse(null);
                case "transport" -> draft.run.transport = value;
                case "binding" -> draft.run.binding = value;
                case "algorithm" -> draft.algorithm = value;
                case "nccl-library", "rccl-library" ->
                    draft.run.libraries.put(
                            setting.group(1).replace("-library", ""),
                            value.matches("\\d{4,6}") ? ParsedRun.ncclVersion(Integer.parseInt(value)) : value);
                default -> {}
            }
        }
    }

    private void readFooter(boolean outOfBounds, Line line) {
        if (part != Part.TABLE) {
            if (drafts.size() > 1 && drafts.get(drafts.size() - 2).run.status == Status.INCOMPLETE) {
                throw ParsedRun.twoJobs(line.number(), "ends a table after another has begun");
            }
            return;
        }
        boolean countsNoErrors = rows != null && rows.has("error");
        ParsedRun draft = enter(Part.FOOTER, line);
        if (outOfBounds) {
            draft.fail(Status.WRONG_DATA, "the table's footer reports values out of bounds");
            if (countsNoErrors) {
                // That layout does not say which rows they were in.
                draft.rows.stream().filter(row -> Objects.equals(row.wrong, 0L)).forEach(row -> row.wrong = null);
            }
        } else if (draft.run.status == Status.INCOMPLETE) {
            draft.run.status = Status.OK;
        }
    }

    private void readFailure(Line line) {
        String text = line.text();
        // Our own failures follow a footer. Those of nccl-tests never do, so they belong to a run that printed nothing.
        boolean ours = text.contains("# Test failure:");
        if (drafts.isEmpty() && !ours && !text.matches(".*\\.(cu|cpp|cc):\\d+.*")) {
            return;
        }
        String reason = text.replaceFirst("^# ", "");
        if (ours && ending.acceptFailure(reason)) {
            return;
        }
        boolean nextRun = part == Part.FOOTER && (drafts.isEmpty() || (!ours && drafts.getLast().run.error == null));
        ParsedRun draft = nextRun ? enter(Part.FOOTER, line) : drafts.getLast();
        draft.fail(text.contains("Test timeout") ? Status.TIMEOUT : Status.ERROR, reason);
    }

    private void readEcho(String text) {
        if (text.contains("_perf")) {
            List<String> named = PROGRAM.matcher(text)
                    .results()
                    .flatMap(program -> Collectives.find(program.group(1)).stream())
                    .map(Collective::label)
                    .distinct()
                    .toList();
            if (!named.isEmpty()) {
                echoed = named.size() == 1 ? named.getFirst() : null;
            }
        }
    }

    private void readDetail(String text, ParsedRun draft) {
        if (found(RCCL_BANNER, text, "rccl-tests:") instanceof Matcher banner) {
            draft.run.tool = ParsedRun.RCCL_TESTS;
            draft.run.toolVersion = banner.group(1);
        } else if (text.indexOf('#') >= 0) {
            readComment(text, draft);
        } else if (part != Part.FOOTER && text.contains("ersion")) {
            NcclEnvironment.read(text, draft);
        }
    }

    private void readComment(String text, ParsedRun draft) {
        if (text.contains("# Errors with asterisks")) {
            draft.run.tool = ParsedRun.RCCL_TESTS;
        } else if (text.contains("# Blocking Enabled")) {
            NcclParameters.revise(draft.run, "blocking", NcclParameters.blockingMode(text));
        } else if (text.contains("# Adaptive sampling")) {
            NcclParameters.revise(draft.run, "iters", 0);
        } else if (text.contains("# Rotating tensor")) {
            NcclParameters.revise(draft.run, "rotating", 1);
        } else if (found(CACHE_FLUSH, text, "flush") instanceof Matcher flush) {
            NcclParameters.revise(draft.run, "flush", Integer.parseInt(flush.group(1)));
        } else if (text.contains("# Avg bus bandwidth") && text.endsWith("FAILED")) {
            draft.fail(Status.ERROR, ParsedRun.UNDER_MIN_BW);
        } else if (part == Part.FOOTER && found(TAIL_ROW, text) instanceof Matcher tails) {
            readTails(tails.group(1).strip().split("\\s+", -1), draft);
        } else if (part != Part.FOOTER && text.contains("ersion")) {
            NcclEnvironment.read(text, draft);
        }
    }

    private void readTails(String[] cells, ParsedRun draft) {
        for (int first = 0; first < cells.length && tailRow < draft.rows.size(); first += TAIL_CELLS_PER_HALF) {
            Point.Builder row = draft.rows.get(tailRow++);
            row.p50Us = Cells.number(cells[first + 1]);
            row.p99Us = Cells.number(cells[first + 2]);
            row.p999Us = Cells.number(cells[first + 3]);
            row.maxUs = Cells.number(cells[first + 4]);
        }
    }
}
