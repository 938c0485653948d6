package collbench.bench.report;

import static java.util.Objects.requireNonNull;

import collbench.bench.text.TuneWords;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.Tuning;
import collbench.core.result.Tuning.Outcome;
import collbench.core.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** What every report says of a result of {@code tune}. */
public final class TuneTables {
    private static final String MARGIN = Math.round(100 * (Tuning.MARGIN - 1)) + "%";

    private final RunResult run;
    private final Tuning tuning;

    public TuneTables(RunResult run) {
        this.run = run;
        this.tuning = requireNonNull(run.tuning());
    }

    /** Nothing, for another run. */
    static void write(RunResult run, Document text) {
        if (run.tuning() != null) {
            TuneTables tables = new TuneTables(run);
            text.heading("Tuning");
            tables.gains(text);
            text.items(tables.exports());
            text.heading("Every size");
            text.table(tables.sizes());
        }
    }

    /** For the terminal. Findings of other kinds have been told on standard error. */
    public String brief() {
        PlainText text = new PlainText();
        gains(text);
        text.items(run.allFindings().stream()
                .filter(finding -> finding.kind() == Finding.Kind.SLOW || finding.kind() == Finding.Kind.NOT_JUDGED)
                .map(Finding::text)
                .toList());
        // Unwrapped, so that they can be pasted.
        return text + exports().stream().map(line -> "\n" + line).collect(Collectors.joining()) + "\n";
    }

    boolean isComplete() {
        return !tuning.variables().isEmpty();
    }

    String headline() {
        String job = tuning.library() + " on " + TuneWords.shape(run);
        if (!isComplete()) {
            return "The run did not come to its end, and " + tuning.rulesFile() + " is as it was.";
        }
        if (tuning.verify()) {
            if (tuning.sizes().isEmpty() && run.verdict() == Verdict.PASS) {
                return tuning.rulesFile() + " has no rules, and changes nothing.";
            }
            return tuning.sizes().isEmpty()
                    ? "No rule of " + tuning.rulesFile() + " was measured with " + job + "."
                    : "With " + job + ", " + tuning.rulesFile() + " is faster than the default at "
                            + count(Outcome.FASTER) + " of "
                            + Words.count(tuning.sizes().size(), "size")
                            + ", and slower at " + count(Outcome.SLOWER) + ".";
        }
        return tuning.rules().isEmpty()
                ? (count(Outcome.UNSURE) == 0 ? "The default is already best" : "No gain was confirmed") + " for " + job
                        + ": no candidate was surely over " + MARGIN + " faster. " + tuning.rulesFile()
                        + " changes nothing."
                : "Wrote " + Words.count(tuning.rules().size(), "rule") + " for " + job + " to " + tuning.rulesFile()
                        + ".";
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (count(Outcome.UNSURE) > 0) {
            notes.add("At " + Words.count(count(Outcome.UNSURE), "size") + " a difference of over " + MARGIN
                    + " was seen, but the noise was too large to confirm it.");
        }
        return notes;
    }

    /** The rules, and then each collective over all its sizes. */
    List<Block.Table> summary() {
        Block.Table rules = new Block.Table(
                List.of("Collective", "From", "To", "Candidate", "Times as fast"),
                tuning.rules().stream()
                        .map(rule -> List.of(
                                rule.collective(),
                                Sizes.format(rule.fromBytes()),
                                end(rule),
                                rule.candidate(),
                                TuneWords.times(rule.speedup())))
                        .toList());
        Block.Table collectives = new Block.Table(
                List.of("Collective", "Sizes measured", "Rules", "Times as fast over all sizes"),
                TuneWords.byCollective(tuning).entrySet().stream()
                        .map(one -> List.of(
                                one.getKey(),
                                TuneWords.span(one.getValue()),
                                Long.toString(TuneWords.rules(tuning, one.getKey())),
                                TuneWords.times(TuneWords.speedup(tuning, one.getValue()))))
                        .toList());
        return List.of(rules, collectives).stream()
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }

    Block.Table sizes() {
        return new Block.Table(
                List.of("Collective", "Size", "Default (us)", "Candidate", "Its time (us)", "Times as fast", "Outcome"),
                tuning.sizes().stream()
                        .map(size -> {
                            Tuning.Gain gain = size.gain();
                            return List.of(
                                    size.collective(),
                                    Sizes.format(size.bytes()),
                                    Words.plain(size.defaultUs()),
                                    Objects.toString(size.candidate(), "-"),
                                    gain == null ? "-" : Words.plain(gain.candidateUs()),
                                    gain == null
                                            ? "-"
                                            : TuneWords.times(gain.speedup()) + " (" + TuneWords.times(gain.low())
                                                    + " to " + TuneWords.times(gain.high()) + ")",
                                    size.outcome()
                                            .name()
                                            .toLowerCase(Locale.ROOT)
                                            .replace('_', ' '));
                        })
                        .toList());
    }

    /** Lines for a shell; none for a file that has not passed {@code --verify}. */
    List<String> exports() {
        if (tuning.verify() && run.verdict() != Verdict.PASS) {
            return List.of();
        }
        return tuning.variables().entrySet().stream()
                .map(variable -> "export " + variable.getKey() + "=" + quoted(variable.getValue()))
                .map(Templates::printable)
                .toList();
    }

    private void gains(Document text) {
        summary().forEach(text::table);
        notes().forEach(text::paragraph);
        text.paragraph(headline());
    }

    private long count(Outcome outcome) {
        return tuning.sizes().stream().filter(size -> size.outcome() == outcome).count();
    }

    /** Rounded, one byte short of 2 MiB would read as 2 MiB. */
    private static String end(Tuning.Rule rule) {
        Long toBytes = rule.toBytes();
        return toBytes == null
                ? "any size"
                : toBytes % 2 == 1 ? "below " + Sizes.format(toBytes + 1) : Sizes.format(toBytes);
    }

    private static String quoted(String value) {
        return value.matches("[\\w./,:+=-]+") ? value : "'" + value.replace("'", "'\\''") + "'";
    }
}
