package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Grouping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What ran where, and how the sides differ. */
final class SetupSection implements Section {
    @Override
    public List<Card> cards(ReportInput input) {
        Comparison comparison = input.comparison();
        List<Block> blocks = new ArrayList<>();
        Map<String, List<String>> differences = comparison.differences();
        Map<String, List<String>> alike = comparison.facts();
        alike.keySet().removeAll(differences.keySet());
        int sides = comparison.sides().size();
        if (sides > 1 && sides <= Grouping.MOST_SIDES) {
            blocks.add(new Block.Items(Tables.groups(comparison)));
        }
        if (!differences.isEmpty()) {
            blocks.add(
                    sides <= Grouping.MOST_SIDES
                            ? Tables.facts("differs", differences, comparison)
                            : new Block.Folded("What differs", Tables.factsBySide(differences, comparison)));
        }
        blocks.add(new Block.Table(
                List.of(sides > 1 ? "alike" : "", ""),
                alike.entrySet().stream()
                        .map(fact -> List.of(fact.getKey(), fact.getValue().getFirst()))
                        .toList()));
        comparison.sides().stream()
                .flatMap(side -> side.runs().stream()
                        .flatMap(run -> run.skipped().stream())
                        .map(skip -> (sides > 1 ? side.name() + ": skipped " : "Skipped ") + skip.what() + ": "
                                + skip.reason()))
                .distinct()
                .forEach(note -> blocks.add(new Block.Note(note)));
        return List.of(new Card(sides > 1 ? "Set-ups" : "Set-up", true, blocks));
    }
}
