package collbench.bench.report;

import collbench.bench.analysis.Acceptance;
import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.SpeedChange;
import collbench.bench.report.Block.Table;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.List;

/** The reasons for each verdict, what changed, and what to run next. */
final class VerdictSection implements Section {
    @Override
    public List<Card> cards(ReportInput input) {
        return input.timelines().stream()
                .filter(nights -> needsExplaining(nights.getLast()))
                .map(nights -> card(nights, input.acceptances()))
                .toList();
    }

    private static boolean needsExplaining(Judgement run) {
        return run.verdict() != CheckStatus.PASS
                || !run.doubts().isEmpty()
                || !run.remarks().isEmpty()
                || !run.changes().isEmpty();
    }

    private static Table table(List<SpeedChange> findings) {
        return new Table(
                List.of("finding", "detail"),
                findings.stream()
                        .map(finding -> List.of(finding.headline(), finding.detail()))
                        .toList());
    }

    private static Card card(List<Judgement> nights, List<Acceptance> acceptances) {
        Judgement run = nights.getLast();
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Note(
                run.night().setup() + "; " + Words.minute(run.night().time())));
        run.failures().forEach(failure -> blocks.add(new Block.Warning(Banner.capitalised(failure))));
        if (!run.findings().isEmpty()) {
            blocks.add(table(run.findings()));
        }
        if (!run.doubts().isEmpty()) {
            blocks.add(new Block.Text(VerdictText.DOUBTS_HEADING));
            blocks.add(table(run.doubts()));
        }
        if (run.verdict() == CheckStatus.TOO_LITTLE_HISTORY) {
            blocks.add(new Block.Text("A verdict " + run.summary() + "."));
        }
        if (run.verdict() == CheckStatus.CANNOT_TELL) {
            blocks.add(new Block.Warning(Banner.capitalised(run.summary())));
        }
        VerdictText.changesHeading(run).ifPresent(heading -> {
            blocks.add(new Block.Text(heading));
            blocks.add(new Block.Items(run.changes()));
        });
        LocateCommandLine.of(run).ifPresent(command -> {
            blocks.add(new Block.Text("To find the node or link:"));
            blocks.add(new Block.Command(command));
        });
        run.worstRegression()
                .ifPresent(worst ->
                        blocks.add(new Block.Charts(List.of(HistorySection.chartOf(worst, nights, acceptances)))));
        VerdictText.notes(run).forEach(note -> blocks.add(new Block.Note(Banner.capitalised(note))));
        return new Card(
                "Verdict: " + run.verdict().words(),
                run.verdict() != CheckStatus.TOO_LITTLE_HISTORY
                        || !run.remarks().isEmpty(),
                blocks);
    }
}
