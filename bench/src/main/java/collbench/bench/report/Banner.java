package collbench.bench.report;

import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Comparison;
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
                    GapText.worstOfEach(input.slowRuns()).stream()
                            .map(GapText::sentence)
                            .toList());
        }
        Conclusion conclusion = Conclusion.of(comparison);
        List<String> lines = new ArrayList<>(conclusion.failures());
        lines.addAll(GapText.summary(comparison.gaps()));
        if (comparison.sides().size() > 1 || comparison.isFleet()) {
            boolean bad = !lines.isEmpty();
            lines.addAll(conclusion.method());
            return new Banner(bad ? "bad" : "plain", conclusion.headline(), lines, conclusion.unfairness());
        }
        boolean onlyInPlace = comparison.sets().stream()
                .allMatch(set -> set.reference().series().inPlace());
        comparison.sets().stream()
                .filter(set -> set.reference().series().inPlace() == onlyInPlace)
                .forEach(set ->
                        lines.add(set.title() + ": latency " + set.reference().latency() + "; bus bandwidth "
                                + set.reference().peakBandwidth()));
        return conclusion.failures().isEmpty()
                ? new Banner(
                        "plain",
                        comparison
                                .sides()
                                .getFirst()
                                .launches()
                                .getFirst()
                                .setup()
                                .toString(),
                        lines,
                        List.of())
                : new Banner("bad", "Failed", lines, List.of());
    }

    static String capitalised(String words) {
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }
}
