package collbench.bench.report;

import collbench.bench.analysis.Acceptance;
import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Judgement;
import java.util.List;

/**
 * What a report is about.
 *
 * @param timelines for each run that was judged, the judgements of the nights before it and last its own
 * @param slowRuns the gaps of a history's runs that are slower than its others
 * @param skipped the files of a history that could not be read
 */
public record ReportInput(
        Comparison comparison,
        List<List<Judgement>> timelines,
        List<Acceptance> acceptances,
        List<Gap> slowRuns,
        List<String> skipped) {
    List<Judgement> verdicts() {
        return timelines.stream().map(List::getLast).toList();
    }
}
