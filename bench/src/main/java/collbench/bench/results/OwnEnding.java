package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what collbench prints once, after all the tables of a job: versions, settings, labels and the verdict. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class OwnEnding {
    private static final Pattern VERSIONS = Pattern.compile("# ((?:.*, )?java \\d.*)");
    private static final Pattern NAMED_VALUE = Pattern.compile("# (Setting|Label): ([^=]+)=(.*)");

    private final List<ParsedRun> drafts;
    private List<ParsedRun> ofLastJob = List.of();

    /** @param drafts the log's runs, which the caller goes on adding to */
    OwnEnding(List<ParsedRun> drafts) {
        this.drafts = drafts;
    }

    /** Whether what follows {@code text} on its line is the user's own words. */
    static boolean opensNamedValue(String text) {
        return text.contains("# Label: ") || text.contains("# Setting: ");
    }

    /** Returns whether the line is a setting or a label. */
    boolean acceptNamedValue(String text) {
        if (found(NAMED_VALUE, text, "=") instanceof Matcher named) {
            ofLastJob.forEach(draft -> (named.group(1).equals("Label") ? draft.run.labels : draft.run.settings)
                    .put(named.group(2), named.group(3)));
            return true;
        }
        return false;
    }

    /** Any other line, once the log has a run. */
    void accept(String text) {
        if (text.startsWith("# Transport in use: ")) {
            List<RankInfo> last = drafts.getLast().run.devices;
            ofLastJob = drafts.reversed().stream()
                    .takeWhile(draft -> draft.run.tool.equals(RunResult.COLLBENCH)
                            && !Collections.disjoint(draft.run.devices, last))
                    .toList();
        } else if (found(VERSIONS, text, "java ") instanceof Matcher versions) {
            for (String library : versions.group(1).split(", (?=[a-z\\d_]+ )", -1)) {
                String[] parts = library.split(" ", 2);
                ofLastJob.forEach(draft -> draft.run.libraries.put(parts[0], parts.length > 1 ? parts[1] : ""));
            }
        }
    }

    /** Returns whether it is the verdict on a whole job. Unless a footer says where that failed, no table is called sound. */
    boolean acceptFailure(String reason) {
        if (drafts.isEmpty() || !ofLastJob.contains(drafts.getLast())) {
            return false;
        }
        if (ofLastJob.stream().allMatch(draft -> draft.run.error == null)) {
            ofLastJob.forEach(draft -> draft.fail(Status.ERROR, reason));
        }
        return true;
    }
}
