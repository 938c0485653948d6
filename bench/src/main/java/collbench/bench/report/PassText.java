package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Party;
import collbench.bench.analysis.Passes;
import collbench.bench.analysis.RunGroup;
import collbench.bench.text.Words;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How long one pass of a replayed workload takes on each side of a comparison, and what makes the difference. */
final class PassText {
    private PassText() {}

    /** Empty unless several sides have replayed one and the same workload to its end. */
    static Optional<String> of(Comparison comparison) {
        return passes(comparison)
                .filter(set -> set.curves().size() > 1)
                .map(set -> times(set) + ". " + cause(comparison, set) + " " + ReplayTables.ALONE);
    }

    /** Empty without a replay that came to its end, and where the workloads differ. */
    static Optional<CurveSet> passes(Comparison comparison) {
        return comparison.workloadsDiffer()
                ? Optional.empty()
                : comparison.sets().stream().filter(CurveSet::isPass).findFirst();
    }

    static String times(CurveSet passes) {
        return "One pass takes "
                + Words.some(passes.curves().stream()
                        .map(curve -> time(curve) + (passes.curves().size() > 1 ? " in " + curve.name() : ""))
                        .toList());
    }

    static String time(Curve pass) {
        return Words.time(RunGroup.timeUs(pass.points().getFirst()));
    }

    /** Two files of one name may have other rows, which the digest shows. */
    static String differentWorkloads(Comparison comparison) {
        List<String> workloads = comparison.sides().stream()
                .flatMap(side -> Passes.workloads(side.launches()).entrySet().stream()
                        .map(workload ->
                                side.name() + " replayed " + workload.getValue() + " (" + workload.getKey() + ")"))
                .toList();
        return "The workloads differ, so their passes cannot be compared: " + Words.some(workloads, 3, "; ");
    }

    private static String cause(Comparison comparison, CurveSet passes) {
        Optional<Gap> worst = comparison.gaps().stream().filter(passes::has).findFirst();
        if (worst.isEmpty()) {
            return "The noise between launches could explain the difference.";
        }
        Gap gap = worst.get();
        Map<String, Double> lostUs = timeUsByKind(comparison, gap.slower());
        Map<String, Double> fasterUs = timeUsByKind(comparison, gap.faster());
        String slower = gap.slower().name() + " is " + Words.change(gap.ratio().value()) + " than "
                + gap.faster().name();
        // A slow node is held against its peers together, which are no side.
        if (lostUs.isEmpty() || !lostUs.keySet().equals(fasterUs.keySet())) {
            return slower + ".";
        }
        fasterUs.forEach((kind, timeUs) -> lostUs.merge(kind, -timeUs, Double::sum));
        Map.Entry<String, Double> most = Collections.max(lostUs.entrySet(), Map.Entry.comparingByValue());
        return slower + ", and loses most in " + most.getKey() + ": " + Words.time(most.getValue()) + ".";
    }

    private static Map<String, Double> timeUsByKind(Comparison comparison, Party party) {
        return Passes.timeUsByKind(comparison.sets().stream()
                .flatMap(set -> set.curves().stream())
                .filter(curve -> curve.source().name().equals(party.name()))
                .flatMap(curve -> curve.points().stream())
                .toList());
    }
}
