package collbench.bench.report;

import collbench.bench.analysis.Acceptance;
import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RunGroup;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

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
    public ReportInput {
        timelines = timelines.stream()
                .sorted(Comparator.comparing(nights -> nights.getLast().verdict(), Comparator.reverseOrder()))
                .toList();
    }

    Stream<RunGroup> launches() {
        return comparison.sides().stream().flatMap(side -> side.launches().stream());
    }

    /** Without those in place, unless there are no others. */
    List<CurveSet> mainSets() {
        List<CurveSet> outOfPlace = comparison.sets().stream()
                .filter(set -> !set.reference().series().inPlace())
                .toList();
        return outOfPlace.isEmpty() ? comparison.sets() : outOfPlace;
    }

    /** The worst first. */
    List<Judgement> verdicts() {
        return timelines.stream().map(List::getLast).toList();
    }
}
