package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import collbench.bench.results.LogLines.Line;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.result.Point;
import collbench.core.result.Status;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    private static final Pattern ABORT = Pattern.compile(
            "MPI_ABORT was invoked|exited (on signal|with non-zero status)|BAD TERMINATION|srun: error:|DUE TO TIME LIMIT");
    private static final Pattern TASKS = Pattern.compile("\\s(?:-n|--?np|--ntasks)[ =]?(\\d{1,6})\\s");
    private static final Pattern NODES = Pattern.compile("\\s(?:-N|--nodes)[ =]?(\\d{1,4})\\s");
    private static final Pattern TASKS_PER_NODE = Pattern.compile("\\s--(?:ntasks|tasks)-per-node[ =](\\d{1,4})\\s");

    /** Flux lists a job's tasks as blocks of first node, nodes, tasks on each, and repeats. */
    private static final Pattern FLUX_TASKS =
            Pattern.compile("\"taskmap\":.{0,20}\"map\":\\[\\[\\d+,(\\d{1,4}),(\\d{1,4}),1\\]\\]");

    private static final Map<String, String> TYPES = Map.of("CHAR", "char", "INT", "int32", "FLOAT", "float");

    private final List<ParsedRun> drafts = new ArrayList<>();
    private List<String> columns = List.of();
    private String type = "";
    private @Nullable Integer echoedRanks;
    private final Set<Integer> jobRanks = new HashSet<>();

    void accept(Line line) {
        String text = line.text();
        if (text.contains("osu_")) {
            echoedRanks = ranksOf(text.substring(0, text.indexOf("osu_")));
        }
        if (found(TITLE, text) instanceof Matcher title) {
            start(title, line);
        } else if (found(FLUX_TASKS, text) instanceof Matcher tasks) {
            jobRanks.add(Integer.parseInt(tasks.group(1)) * Integer.parseInt(tasks.group(2)));
        } else if (!drafts.isEmpty()) {
            readBody(line, drafts.getLast());
        }
    }

    List<ParsedRun> finish() {
        for (ParsedRun draft : drafts) {
            if (draft.run.ranks == null && jobRanks.size() == 1) {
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
        echoedRanks = null;
        columns = List.of();
        type = reduces(draft) ? "float" : "char"; // What OSU used before it began to print the type.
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

    private static boolean reduces(ParsedRun draft) {
        return String.valueOf(draft.collective).contains("reduce");
    }

    private static @Nullable Integer ranksOf(String command) {
        int tasks = 0;
        if (found(TASKS, command) instanceof Matcher given) {
            tasks = Integer.parseInt(given.group(1));
        } else if (found(NODES, command) instanceof Matcher nodes
                && found(TASKS_PER_NODE, command) instanceof Matcher perNode) {
            tasks = Integer.parseInt(nodes.group(1)) * Integer.parseInt(perNode.group(1));
        }
        return tasks > 0 ? tasks : null;
    }

    private void readBody(Line line, ParsedRun draft) {
        String text = line.text();
        if (found(DATATYPE, text) instanceof Matcher datatype) {
            type = TYPES.getOrDefault(datatype.group(1), datatype.group(1).toLowerCase(Locale.ROOT));
        } else if (found(HEADING, text) instanceof Matcher heading) {
            columns = COLUMN.matcher(heading.group(1))
                    .results()
                    .map(column -> column.group().replace(" ", ""))
                    .toList();
        } else if (text.contains("Send Buffer on HOST (H) and Receive Buffer on HOST")) {
            draft.run.memory = "host";
        } else if (text.contains("# nThread") || text.startsWith("# Collective test")) {
            columns = List.of();
        } else if (!columns.isEmpty() && ABORT.matcher(text).find()) {
            draft.fail(Status.ERROR, text);
        } else if (!columns.isEmpty()) {
            readRow(line, draft);
        }
    }

    private void readRow(Line line, ParsedRun draft) {
        String[] cells = line.text().split("\\s+", -1);
        // Every OSU table prints its first figure with decimals, which sets a row apart from a stray pair of numbers.
        boolean sized = columns.getFirst().equals("Size");
        if (!line.text().matches((sized ? "\\d{1,18}\\s+" : "") + "\\d+[.,]\\d+(\\s.*)?")) {
            return;
        }
        if (cells.length < columns.size() || ParsedRun.number(cells[sized ? 1 : 0]) == null) {
            draft.warnOfDamagedRow(line.number());
            return;
        }
        Point.Builder row = new Point.Builder();
        row.type = type;
        row.op = reduces(draft) ? "sum" : "none";
        row.root = Collectives.find(String.valueOf(draft.collective))
                        .filter(Collective::rooted)
                        .isPresent()
                ? 0
                : -1;
        for (int i = 0; i < columns.size(); i++) {
            set(row, columns.get(i), cells[i]);
        }
        row.count = row.bytes / Math.max(1, ParsedRun.elementBytes(type));
        draft.rows.add(row);
    }

    /** "Min" and "Max" are over the ranks' averages, not over single operations, so they are no tails. */
    private static void set(Point.Builder row, String column, String cell) {
        Double value = ParsedRun.number(cell);
        switch (column) {
            case "Size" -> row.bytes = Long.parseLong(cell);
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
