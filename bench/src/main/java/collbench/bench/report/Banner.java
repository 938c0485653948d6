package collbench.bench.report;

import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.CurveSet;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The top of the page: the verdict, or what a comparison comes to.
 *
 * @param tone "good", "bad" or "plain"
 */
record Banner(String tone, String headline, List<String> lines, List<String> warnings) {
    private static final int MOST_LINES = 6;

    static Banner of(ReportInput input) {
        Comparison comparison = input.comparison();
        Optional<Banner> located = LocateSection.banner(comparison);
        if (located.isPresent()) {
            return located.get();
        }
        CheckStatus verdict = CheckStatus.worstOf(input.verdicts());
        boolean judged = input.verdicts().stream().anyMatch(run -> run.verdict() != CheckStatus.TOO_LITTLE_HISTORY);
        if (judged || (!input.verdicts().isEmpty() && comparison.sides().size() == 1)) {
            return new Banner(
                    verdict.isBad() ? "bad" : verdict == CheckStatus.TOO_LITTLE_HISTORY ? "plain" : "good",
                    capitalised(verdict.words()),
                    input.verdicts().stream()
                            .map(run ->
                                    (input.verdicts().size() > 1 ? run.night().setup() + ": " : "") + run.summary())
                            .toList(),
                    List.of());
        }
        boolean onlyInPlace = comparison.sets().stream()
                .allMatch(set -> set.reference().series().inPlace());
        List<CurveSet> shown = comparison.sets().stream()
                .filter(set -> set.reference().series().inPlace() == onlyInPlace)
                .toList();
        List<String> lines = new ArrayList<>(comparison.failures());
        for (CurveSet set : shown) {
            String name = set.reference().series().collective() + ": ";
            set.outliers().forEach(outlier -> lines.add(name + outlier));
        }
        for (CurveSet set : shown) {
            String name = set.reference().series().collective() + ": ";
            if (set.curves().size() > 2) {
                lines.add(name + set.lead());
            } else if (comparison.sides().size() > 1 || set.curves().size() > 1) {
                set.ends().forEach(sentence -> lines.add(name + sentence));
            } else {
                lines.add(set.title() + ": latency " + set.reference().latency() + "; bus bandwidth "
                        + set.reference().peakBandwidth());
            }
        }
        return new Banner(
                comparison.failures().isEmpty() ? "plain" : "bad",
                headline(comparison),
                lines.stream().limit(MOST_LINES).toList(),
                shown.stream()
                        .flatMap(set -> CurveSection.warnings(comparison, set).stream())
                        .distinct()
                        .toList());
    }

    private static String headline(Comparison comparison) {
        List<String> names = comparison.names();
        if (names.size() == 1) {
            return comparison.failures().isEmpty()
                    ? comparison.sides().getFirst().setup().toString()
                    : "Failed";
        }
        return (names.size() == 2 ? names.getLast() : Words.count(names.size() - 1, "result")) + " against "
                + names.getFirst();
    }

    static String capitalised(String words) {
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }
}
