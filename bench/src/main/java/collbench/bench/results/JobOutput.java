package collbench.bench.results;

import collbench.bench.results.LogLines.Line;
import collbench.core.result.RankInfo;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines of one job, which may have run any of the tools, one after another. */
final class JobOutput {
    /** The comments that the readers look for. Markdown takes their {@code #} for a heading's mark, and hides it. */
    private static final Pattern COMMENT = Pattern.compile(
            "nThread|Using devices|Rank +\\d+ |size +count|Out of bounds"
                    + "|Avg bus bandwidth|Collective test|(?:[nr]ccl-tests|collbench) version|Errors with asterisks|Blocking Enabled"
                    + "|Adaptive sampling|Rotating tensor|Cache flush interval|Test failure:|OSU |OMB[ -]Py|Datatype: |Size  *[A-Z(\\[]");

    private final Origin origin;
    private final NcclTestsLog nccl = new NcclTestsLog();
    private final OsuLog osu = new OsuLog();
    private final ImbLog imb = new ImbLog();
    private boolean opened;
    private long lastCommandLine;

    JobOutput(Origin origin) {
        this.origin = origin;
    }

    static boolean isCommand(String text) {
        return !text.startsWith("#")
                && (text.contains("osu_") || text.contains("_perf"))
                && !text.contains("Collective test");
    }

    /** A run or a table opens on the next line. {@code command} is the last that was echoed with no label. */
    void open(@Nullable Line command) {
        opened = true;
        if (command != null && command.number() > lastCommandLine) {
            accept(command);
        }
    }

    boolean isOpened() {
        return opened;
    }

    boolean isLabelled() {
        return origin.isLabelled();
    }

    /** Whether {@code other}, which has printed no table, is a part of this job and not a job of its own. */
    boolean includes(Origin other) {
        List<RankInfo> ranks = nccl.lastRanks();
        if (!other.host().isEmpty() && !other.host().equals(origin.host())) {
            String name = other.host().replaceFirst("\\..*", "");
            return ranks.stream()
                    .anyMatch(rank -> rank.host().equals(name) || rank.host().equals(other.host()));
        }
        return other.task().isEmpty()
                || ranks.isEmpty()
                || ranks.getFirst().pid() != ranks.getLast().pid()
                || !ranks.getFirst().host().equals(ranks.getLast().host());
    }

    NcclTestsLog nccl() {
        return nccl;
    }

    /** The line and the cause of each table that is in no run. */
    List<String> unreadTables() {
        return osu.unreadTables();
    }

    /** What a debug message cut short, with the name of the message's host at its end. */
    void acceptBeforeDebugMessage(Line line) {
        nccl.acceptBeforeDebugMessage(line);
        osu.acceptBeforeDebugMessage(line);
    }

    void accept(Line given) {
        Line line = COMMENT.matcher(given.text()).lookingAt() ? given.with("# " + given.text()) : given;
        if (isCommand(line.text())) {
            lastCommandLine = line.number();
        }
        boolean taken = nccl.accept(line);
        // Each tool's table runs until another's begins.
        if (taken) {
            osu.endTable();
            imb.endTable();
        } else if (osu.accept(line)) {
            nccl.endTable();
            imb.endTable();
        } else if (imb.accept(line)) {
            nccl.endTable();
            osu.endTable();
        }
    }

    List<ParsedRun> finish() {
        List<ParsedRun> runs = Stream.of(nccl.finish(), osu.finish(), imb.finish())
                .flatMap(List::stream)
                .toList();
        runs.forEach(run -> run.labelledHost = origin.host());
        return runs;
    }
}
