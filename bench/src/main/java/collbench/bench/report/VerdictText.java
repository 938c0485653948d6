package collbench.bench.report;

import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RunSummary;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A judgement in plain text, the verdict first. */
public final class VerdictText {
    static final String DOUBTS_HEADING = "May be a fluke; a regression if the next run has it too:";

    private VerdictText() {}

    public static String of(Judgement judgement) {
        List<String> lines = new ArrayList<>();
        lines.add(judgement.verdict().words() + ": " + judgement.summary());
        lines.add("Set-up: " + judgement.night().setup());
        if (judgement.failures().size() > 1) {
            judgement.failures().forEach(failure -> lines.add("  " + failure));
        }
        judgement.findings().forEach(finding -> lines.add("  " + finding));
        if (!judgement.doubts().isEmpty()) {
            lines.add(DOUBTS_HEADING);
            judgement.doubts().forEach(doubt -> lines.add("  " + doubt));
        }
        changesHeading(judgement).ifPresent(heading -> {
            lines.add(heading);
            judgement.changes().forEach(change -> lines.add("  " + change));
        });
        judgement
                .locateCommand()
                .ifPresent(command -> lines.addAll(List.of("To find the node or link:", "  " + command)));
        judgement.notes().forEach(note -> lines.add("Note: " + note));
        return lines.stream()
                .map(line -> Templates.printable(line).replace('\n', ' ') + "\n")
                .collect(Collectors.joining());
    }

    /** Empty where nothing has changed and there is nothing to explain, or no good run to hold this one against. */
    static Optional<String> changesHeading(Judgement judgement) {
        RunSummary lastGood = judgement.lastGood();
        if (lastGood == null
                || (judgement.changes().isEmpty()
                        && judgement.findings().isEmpty()
                        && judgement.doubts().isEmpty()
                        && judgement.failures().isEmpty())) {
            return Optional.empty();
        }
        String since = " since the last good run (" + Words.minute(lastGood.time()) + ")";
        return Optional.of(
                judgement.changes().isEmpty()
                        ? "Nothing on record has changed" + since + "."
                        : "Changed" + since + ":");
    }
}
