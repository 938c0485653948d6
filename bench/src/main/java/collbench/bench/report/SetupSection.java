package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.core.result.RunResult;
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
        if (!differences.isEmpty()) {
            blocks.add(Tables.facts("differs", differences, comparison));
        }
        blocks.add(new Block.Table(
                List.of(comparison.sides().size() > 1 ? "alike" : "", ""),
                alike.entrySet().stream()
                        .map(fact -> List.of(fact.getKey(), fact.getValue().getFirst()))
                        .toList()));
        for (int i = 0; i < comparison.sides().size(); i++) {
            String name = comparison.sides().get(i).name() + ": ";
            for (RunResult run : comparison.sides().get(i).runs()) {
                run.warnings().forEach(warning -> blocks.add(new Block.Note(name + warning)));
                run.skipped()
                        .forEach(skip ->
                                blocks.add(new Block.Note(name + "skipped " + skip.what() + ": " + skip.reason())));
            }
        }
        input.skipped().forEach(problem -> blocks.add(new Block.Warning(Banner.capitalised(problem))));
        return List.of(new Card(comparison.sides().size() > 1 ? "Set-ups" : "Set-up", true, blocks));
    }
}
