package collbench.bench.report;

import collbench.bench.analysis.Figures;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.Verdict;
import java.util.ArrayList;
import java.util.List;

/** The reasons for each verdict, what changed, and what to run next. */
final class VerdictSection implements Section {
    @Override
    public List<Card> cards(ReportInput input) {
        return input.verdicts().stream()
                .filter(run -> run.verdict() != Verdict.PASS || !run.notes().isEmpty())
                .map(VerdictSection::card)
                .toList();
    }

    private static Card card(Judgement run) {
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Note(
                run.night().setup() + "; " + Figures.minute(run.night().time())));
        run.failures().forEach(failure -> blocks.add(new Block.Warning(Banner.capitalised(failure))));
        if (!run.findings().isEmpty()) {
            blocks.add(new Block.Table(
                    List.of("finding", "detail"),
                    run.findings().stream()
                            .map(finding -> List.of(finding.headline(), finding.detail()))
                            .toList()));
        }
        if (run.verdict() == Verdict.TOO_LITTLE_HISTORY) {
            blocks.add(new Block.Text("A verdict " + run.summary() + "."));
        }
        VerdictText.changesHeading(run).ifPresent(heading -> {
            blocks.add(new Block.Text(heading));
            blocks.add(new Block.Items(run.changes()));
        });
        run.locateCommand().ifPresent(command -> {
            blocks.add(new Block.Text("To find the node or link:"));
            blocks.add(new Block.Command(command));
        });
        run.notes().forEach(note -> blocks.add(new Block.Note(Banner.capitalised(note))));
        return new Card("Verdict: " + run.verdict().words(), run.verdict() != Verdict.TOO_LITTLE_HISTORY, blocks);
    }
}
