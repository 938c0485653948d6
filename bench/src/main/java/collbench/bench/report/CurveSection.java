package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.LibraryChoices;
import collbench.bench.text.Words;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A card for each series, with its charts against size. Those with a finding come first. */
final class CurveSection implements Section {
    private static final int OPEN_CARDS = 4;
    private static final int MOST_GAPS = 3;
    private static final String ABOUT_BUS_BANDWIDTH =
            "Bus bandwidth is the rate that each link would need if the ranks only sent to one another. Tree algorithms"
                    + " and reduction in the switch (NVLS, SHARP) move less data over the slowest links, so it can exceed"
                    + " the wire rate. It is not a share of that rate.";

    /** Of the card for one of the comparison's sets. */
    static String id(ReportInput input, CurveSet set) {
        return "curves-" + input.comparison().sets().indexOf(set);
    }

    /** Of more sides than can be told apart: the reference, and those with the worst gaps in this set. */
    static CurveSet shown(Comparison comparison, CurveSet set) {
        if (comparison.sides().size() <= Grouping.MOST_SIDES) {
            return set;
        }
        Map<String, Double> worst = comparison.gaps().stream()
                .filter(set::has)
                .collect(Collectors.toMap(
                        gap -> gap.subject().name(), gap -> gap.ratio().value(), Math::max));
        Stream<Curve> others = set.curves().stream()
                .skip(1)
                .sorted(Comparator.comparingDouble(curve -> -worst.getOrDefault(curve.name(), 0.0)));
        return new CurveSet(Stream.concat(Stream.of(set.reference()), others).toList()).shown();
    }

    @Override
    public List<Card> cards(ReportInput input) {
        Comparison comparison = input.comparison();
        List<Gap> headline = comparison.gaps().stream()
                .limit(comparison.sides().size() > 1 ? 1 : 0)
                .toList();
        List<CurveSet> sets = comparison.sets().stream()
                .sorted(Comparator.comparing((CurveSet set) -> !hasFinding(input, set))
                        .thenComparing(set -> headline.stream().noneMatch(set::has))
                        .thenComparing(set -> set.curves().size() == 1)
                        .thenComparing(set -> set.reference().series().inPlace()))
                .toList();
        List<Card> cards = new ArrayList<>();
        for (CurveSet set : sets) {
            boolean likeTheFirst = set.reference().series().inPlace()
                            == sets.getFirst().reference().series().inPlace()
                    && (set.curves().size() > 1) == (sets.getFirst().curves().size() > 1);
            boolean alone = set.curves().size() == 1 && comparison.sides().size() > 1;
            cards.add(new Card(
                    id(input, set),
                    set.title() + (alone ? ", only " + set.reference().name() : ""),
                    likeTheFirst && cards.size() < OPEN_CARDS,
                    blocks(input, set, sets.subList(0, cards.size()).stream().allMatch(CurveSet::isPass))));
        }
        return cards;
    }

    private static Optional<Block> choices(CurveSet set) {
        List<List<String>> rows = set.curves().stream()
                .flatMap(curve -> LibraryChoices.stretches(curve.points()).stream()
                        .map(stretch -> List.of(
                                curve.name(),
                                Words.span(stretch.stream().map(Point::bytes).toList()),
                                LibraryChoices.words(stretch.stream()
                                        .map(Point::libraryChoice)
                                        .filter(Objects::nonNull)))))
                .toList();
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(new Block.Table(List.of("", "sizes", "library's choice"), rows));
    }

    private static boolean hasFinding(ReportInput input, CurveSet set) {
        return input.verdicts().stream()
                .flatMap(run -> run.findings().stream())
                .anyMatch(finding -> finding.concerns(set.reference().series()));
    }

    private static List<Block> blocks(ReportInput input, CurveSet whole, boolean first) {
        Comparison comparison = input.comparison();
        CurveSet set = shown(comparison, whole);
        if (set.isPass()) {
            return List.of(Tables.passes(comparison, set));
        }
        List<Block> blocks = new ArrayList<>(List.of(new Block.Charts(CurveCharts.of(input, set))));
        int leftOut = whole.curves().size() - set.curves().size();
        if (leftOut > 0) {
            blocks.add(new Block.Note("Not drawn: " + Words.count(leftOut, "line") + " with smaller gaps, or none."));
        }
        if (!set.isReplayed()) {
            blocks.add(Tables.summary(set));
        }
        choices(set).ifPresent(blocks::add);
        if (set.curves().size() > 1 && !comparison.isFleet()) {
            blocks.add(new Block.Text("Lead: " + GapText.lead(whole, comparison.gaps()) + "."));
        }
        List<Gap> gaps = comparison.gaps().stream().filter(whole::has).toList();
        // The lead has told a lone gap.
        if (comparison.sides().size() > 1 && gaps.size() > (comparison.isFleet() ? 0 : 1)) {
            blocks.add(new Block.Items(GapText.some(gaps, MOST_GAPS)));
        }
        if (first) {
            blocks.add(new Block.Note(ABOUT_BUS_BANDWIDTH));
        }
        blocks.add(new Block.Folded("The figures", Tables.bySizeInParts(comparison, set)));
        return blocks;
    }
}
