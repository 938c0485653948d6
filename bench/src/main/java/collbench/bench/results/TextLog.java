package collbench.bench.results;

import collbench.bench.results.LogLines.Line;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads printed output, in which pdsh, clush, srun or mpirun may have gathered that of several jobs. */
final class TextLog {
    /** Open MPI's, which also lands in the middle of a line. With {@code --timestamp-output} it names no rank. */
    private static final Pattern TAG = Pattern.compile("(?:\\[([\\w@.-]++,\\d++)\\])?<std(?:out|err)>:");

    private static final Pattern DEBUG_TIME = Pattern.compile("\\[\\d{4}-\\d\\d-\\d\\d [\\d:.]+\\] (?=\\S+$)");
    private static final int MAX_EARLY_LINES = 1000;
    private static final int MAX_REMEMBERED = 20_000;

    private record Piece(Origin outer, Line line) {}

    private final Map<Origin, JobOutput> jobs = new LinkedHashMap<>();

    /** The job that last opened a run or a table. */
    private @Nullable JobOutput latest;

    private LinePrefix prefix = LinePrefix.NONE;

    /** Lines that wait for the first heading to show what their prefix is. */
    private final Deque<Piece> early = new ArrayDeque<>();

    /** Debug lines that have nothing more to tell, by {@link #identity}. */
    private final Set<String> spent = new HashSet<>();

    /** A command echoed with no label started the jobs of all labels. */
    private @Nullable Line command;

    private final Gatherer gatherer = new Gatherer();

    private TextLog() {}

    static List<RunResult> read(InputStream in) throws IOException {
        TextLog log = new TextLog();
        LogLines.read(in, log::accept);
        return log.finish();
    }

    private void accept(Line line) {
        DebugLine debug = DebugLine.in(line.text());
        if (debug != null && (latest == null || spent.contains(identity(debug)))) {
            return;
        }
        String text = LogLines.withoutNoise(line.text());
        if (gatherer.accept(text.strip(), line.number())) {
            return;
        }
        if (text.contains("<std")) {
            splitAtTags(line.with(text), debug);
        } else {
            offer(new Piece(gatherer.section(), line.with(text)), debug);
        }
    }

    private static String identity(DebugLine debug) {
        return debug.tellsEnvironment() ? debug.before() + debug.message() : debug.shape();
    }

    /** What follows a second rank's tag is that rank's, and the same rank's tag only interrupts. */
    private void splitAtTags(Line line, @Nullable DebugLine debug) {
        Matcher tag = TAG.matcher(line.text());
        StringBuilder piece = new StringBuilder();
        String lead = null;
        String task = "";
        int from = 0;
        while (tag.find()) {
            piece.append(line.text(), from, tag.start());
            from = tag.end();
            String next = Objects.toString(tag.group(1), task);
            if (lead == null) {
                lead = piece.isEmpty() ? "" : piece.append(' ').toString();
            } else if (!next.equals(task)) {
                offer(new Piece(new Origin("", task).within(gatherer.section()), line.with(piece.toString())), null);
                piece = new StringBuilder(lead);
                debug = null;
            }
            task = next;
        }
        piece.append(line.text(), from, line.text().length());
        offer(new Piece(new Origin("", task).within(gatherer.section()), line.with(piece.toString())), debug);
    }

    /** {@code whole} is the debug line that this piece is all of, if it is. */
    private void offer(Piece piece, @Nullable DebugLine whole) {
        DebugLine debug = DebugLine.in(piece.line.text());
        if (debug == null) {
            offerPlain(piece);
        } else if (!readDebug(piece, debug) && whole != null) {
            if (spent.size() == MAX_REMEMBERED) {
                spent.clear();
            }
            spent.add(identity(whole));
        }
    }

    private void offerPlain(Piece piece) {
        Piece plain = new Piece(piece.outer, piece.line.with(withoutCellBorders(piece.line.text())));
        LinePrefix learnt = prefix.learnFrom(plain.line.text());
        if (learnt != null) {
            prefix = learnt;
            spent.clear();
            passEarlyLines();
            pass(plain, true);
        } else if (latest != null) {
            pass(plain, false);
        } else {
            early.add(plain);
            if (early.size() > MAX_EARLY_LINES) {
                pass(early.remove(), false);
            }
        }
    }

    /** A table in Markdown. */
    private static String withoutCellBorders(String text) {
        return text.startsWith("|") ? text.replace('|', ' ') : text;
    }

    /** Returns whether more than a prefix and a host's name stands before the message. */
    private boolean readDebug(Piece piece, DebugLine debug) {
        LinePrefix.Stripped before = prefix.strip(debug.before());
        if (!debug.endsInHost()) {
            if (!before.text().isEmpty()) {
                offerPlain(new Piece(piece.outer, piece.line.with(debug.before())));
            }
            return !before.text().isEmpty();
        }
        String text = DEBUG_TIME.matcher(before.text()).replaceFirst("");
        boolean cutsRow = text.indexOf(' ') >= 0;
        JobOutput job = jobOf(before.origin().within(piece.outer), false);
        if (debug.tellsEnvironment()) {
            job.nccl().acceptDebugMessage(debug.message());
        }
        if (cutsRow) {
            job.acceptBeforeDebugMessage(piece.line.with(text));
        }
        return cutsRow;
    }

    private void passEarlyLines() {
        while (!early.isEmpty()) {
            pass(early.remove(), false);
        }
    }

    private void pass(Piece piece, boolean opens) {
        LinePrefix.Stripped stripped = prefix.strip(piece.line.text());
        if (stripped.text().isEmpty()) {
            return;
        }
        Line line = piece.line.with(stripped.text());
        Origin origin = stripped.origin().within(piece.outer);
        JobOutput job = jobOf(origin, opens);
        if (opens) {
            job.open(command);
            latest = job;
        } else if (!origin.isLabelled() && JobOutput.isCommand(line.text())) {
            command = line;
            if (job.isLabelled()) {
                return; // It starts the next jobs, whichever those are.
            }
        }
        job.accept(line);
    }

    /** Only a job's first rank prints a table. The others, and the launcher, add messages to it. */
    private JobOutput jobOf(Origin origin, boolean opens) {
        JobOutput own = jobs.get(origin);
        if (own != null && own.isOpened() && own.isLabelled()) {
            return own;
        }
        if (!opens && latest != null && latest.includes(origin)) {
            return latest;
        }
        return jobs.computeIfAbsent(origin, JobOutput::new);
    }

    private List<RunResult> finish() {
        passEarlyLines();
        List<ParsedRun> runs = new ArrayList<>();
        List<String> unread = new ArrayList<>();
        Set<String> hostsWithTables = new HashSet<>();
        jobs.forEach((origin, job) -> {
            List<ParsedRun> ofJob = job.finish();
            runs.addAll(ofJob);
            unread.addAll(job.unreadTables());
            if (!ofJob.isEmpty() || !job.unreadTables().isEmpty()) {
                hostsWithTables.add(origin.host());
            }
        });
        for (JobOutput job : jobs.values()) {
            job.nccl()
                    .firstRowWithoutRun()
                    .ifPresent(line -> unread.add("the row on line " + line + " has no heading above it"
                            + (runs.isEmpty() ? "; include the line that names the columns" : "")));
        }
        if (runs.isEmpty() && !unread.isEmpty()) {
            throw BenchException.badInput(unread.getFirst());
        } else if (runs.isEmpty() && !gatherer.failures().isEmpty()) {
            throw BenchException.badInput(
                    "no host printed a table; " + gatherer.failures().getFirst());
        }
        runs.sort(Comparator.comparingLong(ParsedRun::firstLine));
        if (!runs.isEmpty()) {
            runs.getFirst().run.warnings.addAll(gatherer.warnings(hostsWithTables));
            runs.getFirst().run.warnings.addAll(unread);
        }
        return runs.stream().map(ParsedRun::build).toList();
    }
}
