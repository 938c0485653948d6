package collbench.bench.report;

import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.Side;
import java.util.ArrayList;
import java.util.List;

/** The time of a pass on each side, and the rows of each side's last replay. */
final class ReplaySection implements Section {
    @Override
    public List<Card> cards(ReportInput input) {
        List<Side> sides = input.comparison().sides();
        List<Card> cards = new ArrayList<>();
        PassText.of(input.comparison())
                .ifPresent(text -> cards.add(new Card("One pass", true, List.of(new Block.Text(text)))));
        for (Side side : sides.subList(0, Math.min(sides.size(), Grouping.MOST_SIDES))) {
            side.runs().reversed().stream()
                    .filter(run -> run.replay() != null && !run.points().isEmpty())
                    .findFirst()
                    .ifPresent(run -> cards.add(new Card(
                            (side.repeats() > 1 ? "The last replay" : "Replay")
                                    + (sides.size() > 1 ? " of " + side.name() : ""),
                            sides.size() == 1,
                            new ReplayTables(run).blocks())));
        }
        return cards;
    }
}
