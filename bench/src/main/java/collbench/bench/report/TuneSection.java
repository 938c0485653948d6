package collbench.bench.report;

import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules that {@code tune} found or verified, their gains, and how to load them. */
final class TuneSection implements Section {
    private static final String ID = "tuning";

    @Override
    public List<Card> cards(ReportInput input) {
        return run(input).stream()
                .map(run -> new Card(ID, "Tuning", true, blocks(run)))
                .toList();
    }

    /** Such a result has a page to itself. */
    static Optional<Banner> banner(ReportInput input) {
        return run(input).map(run -> {
            TuneTables tables = new TuneTables(run);
            return new Banner(
                    run.verdict() == Verdict.PASS ? "good" : run.verdict() == Verdict.FAIL ? "bad" : "unsure",
                    tables.headline(),
                    ID,
                    Stream.concat(
                                    run.allFindings().stream()
                                            .map(finding -> new Banner.Item(Banner.Kind.FAILURE, finding.text(), "")),
                                    run.warnings().stream().map(text -> new Banner.Item(Banner.Kind.WARNING, text, "")))
                            .toList(),
                    tables.notes());
        });
    }

    private static Optional<RunResult> run(ReportInput input) {
        return input.launches()
                .flatMap(launch -> launch.runs().stream())
                .filter(run -> run.tuning() != null)
                .findFirst();
    }

    private static List<Block> blocks(RunResult run) {
        TuneTables tables = new TuneTables(run);
        List<Block> blocks = new ArrayList<>(tables.summary());
        tables.exports().forEach(line -> blocks.add(new Block.Command(line)));
        blocks.add(new Block.Folded("Every size", tables.sizes()));
        if (!run.skipped().isEmpty()) {
            blocks.add(new Block.Folded(
                    "Left out",
                    new Block.Table(
                            List.of("What", "Why"),
                            run.skipped().stream()
                                    .map(skip -> List.of(skip.what(), skip.reason()))
                                    .toList())));
        }
        return blocks;
    }
}
