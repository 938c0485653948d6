package collbench.bench.report;

import collbench.bench.analysis.Side;
import collbench.bench.text.CliffWords;
import java.util.List;

/** The cliffs that {@code --refine} found, in each side's last launch that looked for them. */
final class CliffSection implements Section {
    @Override
    public List<Card> cards(ReportInput input) {
        List<Side> sides = input.comparison().sides();
        List<String> lines = sides.stream()
                .flatMap(side ->
                        lastSearch(side).stream().map(line -> (sides.size() > 1 ? side.name() + ": " : "") + line))
                .toList();
        return lines.isEmpty() ? List.of() : List.of(new Card("Cliffs", true, List.of(new Block.Items(lines))));
    }

    private static List<String> lastSearch(Side side) {
        return side.launches().reversed().stream()
                .map(launch -> launch.runs().stream()
                        .flatMap(run -> CliffWords.of(run).stream())
                        .toList())
                .filter(lines -> !lines.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
