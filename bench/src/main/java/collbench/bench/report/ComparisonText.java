package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.CurveSet;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A comparison for people to read: the conclusion first, then its grounds, then the figures. */
final class ComparisonText {
    private static final int MOST_GAPS_IN_A_SERIES = 6;

    private ComparisonText() {}

    /** @param warnings of what is missing from the comparison, such as a launch that failed */
    static void write(Comparison comparison, List<String> warnings, Document document) {
        Conclusion conclusion = Conclusion.of(comparison);
        PassText.of(comparison).ifPresent(document::paragraph);
        document.paragraph(conclusion.headline() + ".");
        document.items(Stream.concat(warnings.stream(), conclusion.failures().stream())
                .map(warning -> "Warning: " + warning)
                .toList());
        document.items(conclusion.unfairness());
        if (!comparison.gaps().isEmpty()) {
            document.heading("Gaps, the worst first");
            document.items(GapText.summary(comparison.gaps()));
        }
        document.heading("Groups");
        document.items(Tables.groups(comparison));
        if (!conclusion.method().isEmpty()) {
            document.paragraph(String.join(" ", conclusion.method()));
        }
        if (comparison.differences().isEmpty()) {
            document.paragraph("The set-ups do not differ, as far as the files say.");
        } else {
            document.table(Tables.facts("The set-ups differ in", comparison.differences(), comparison));
        }

        Map<String, List<String>> alone = new LinkedHashMap<>();
        for (CurveSet set : comparison.sets()) {
            if (set.curves().size() > 1 || comparison.sides().size() == 1) {
                describe(comparison, set.shown(), document);
            } else {
                alone.computeIfAbsent(set.reference().name(), _ -> new ArrayList<>())
                        .add(set.title());
            }
        }
        alone.forEach((name, titles) -> document.paragraph("Only in " + name + ": " + Words.some(titles)));
    }

    private static void describe(Comparison comparison, CurveSet set, Document document) {
        document.heading(set.title());
        if (set.isPass()) {
            document.table(Tables.passes(comparison, set));
            return;
        }
        if (set.curves().size() > 1 && !comparison.isFleet()) {
            document.paragraph("Lead: " + GapText.lead(set, comparison.gaps()));
        }
        document.items(GapText.some(comparison.gaps().stream().filter(set::has).toList(), MOST_GAPS_IN_A_SERIES));
        if (!set.isReplayed()) {
            document.table(Tables.summary(set));
        }
        document.table(set.curves().size() > 2 ? Tables.ratios(comparison, set) : Tables.bySize(comparison, set));
    }
}
