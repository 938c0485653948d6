package collbench.bench.report;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Passes;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Replay;
import collbench.core.result.RunResult;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What every report says of a result of {@code replay}. */
public final class ReplayTables {
    static final String ALONE = "This is communication alone, one call after another, with no overlap with compute.";

    private final RunResult run;
    private final Replay replay;

    public ReplayTables(RunResult run) {
        this.run = run;
        this.replay = requireNonNull(run.replay());
    }

    /** Nothing, for another run. */
    static void write(RunResult run, Document text) {
        if (run.replay() != null) {
            text.heading("Replay");
            new ReplayTables(run).write(text);
        }
    }

    /** For the terminal. */
    public String brief() {
        PlainText text = new PlainText();
        write(text);
        return text.toString();
    }

    private void write(Document text) {
        text.paragraph(source());
        text.table(rows());
        text.items(replay.caveats());
        text.paragraph(conclusion());
    }

    List<Block> blocks() {
        return List.of(
                new Block.Text(conclusion()), new Block.Note(source()), rows(), new Block.Items(replay.caveats()));
    }

    private String source() {
        return "Replayed " + replay.source() + " on " + Words.count(requireNonNull(run.ranks()), "rank") + ", over "
                + run.transport()
                + (run.network() == null ? "" : " (network: " + run.network().label() + ")") + ".";
    }

    private String conclusion() {
        Double passTimeUs = run.passTimeUs();
        if (passTimeUs == null) {
            return "The run did not come to its end, so there is no time for a pass.";
        }
        Map.Entry<String, Double> most =
                Collections.max(Passes.timeUsByKind(run.points()).entrySet(), Map.Entry.comparingByValue());
        return "One pass takes " + Words.time(passTimeUs)
                + (replay.leftOutShare() > 0
                        ? ", without the " + Words.percent(replay.leftOutShare()) + " of the bytes that were left out"
                        : "")
                + ". " + Words.percent(most.getValue() / passTimeUs) + " of it is " + most.getKey() + ". " + ALONE;
    }

    /** The costliest first. */
    private Block.Table rows() {
        Double passTimeUs = run.passTimeUs();
        return new Block.Table(
                List.of(),
                List.of("Collective", "Type", "Groups", "Size", "Calls", "Time (us)", "busbw (GB/s)", "Share", "Wrong"),
                run.points().stream()
                        .sorted(Comparator.comparingDouble(point -> -Passes.timeUs(point)))
                        .map(point -> List.of(
                                point.collective(),
                                point.type(),
                                Passes.groups(point.groups()).replaceFirst("^(in groups of|on) ", ""),
                                Sizes.format(point.bytes()),
                                String.valueOf(point.calls()),
                                Words.plain(point.timeUs()),
                                Words.plain(point.busbwGbS()),
                                passTimeUs == null ? "-" : Words.percent(Passes.timeUs(point) / passTimeUs),
                                Objects.toString(point.wrong(), "-")))
                        .toList(),
                true);
    }
}
