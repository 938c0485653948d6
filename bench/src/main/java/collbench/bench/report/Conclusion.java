package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.LaunchNoise;
import collbench.bench.analysis.Sensitivity;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a comparison comes to. Every format is made from it.
 *
 * @param method how the runs were grouped, what could have been seen, and what was assumed
 */
record Conclusion(Answer answer, String headline, List<String> failures, List<String> unfairness, List<String> method) {
    /** Past this ratio, what would have shown is an artefact of a few wild launches, and no figure to quote. */
    private static final double HOPELESS = 1000;

    enum Answer {
        DIFFERENT,
        NO_DIFFERENCE,
        CANNOT_TELL
    }

    static Conclusion of(Comparison comparison) {
        Optional<Sensitivity> sensitivity = comparison.sensitivity();
        if (comparison.workloadsDiffer()) {
            Answer ofRows = comparison.gaps().isEmpty() ? Answer.CANNOT_TELL : Answer.DIFFERENT;
            return of(comparison, ofRows, PassText.differentWorkloads(comparison) + failedRuns(comparison));
        }
        Answer answer = !comparison.gaps().isEmpty()
                ? Answer.DIFFERENT
                : sensitivity.filter(Sensitivity::isUseful).isPresent() ? Answer.NO_DIFFERENCE : Answer.CANNOT_TELL;
        return of(
                comparison,
                answer,
                answer == Answer.DIFFERENT
                        ? GapText.headline(comparison.gaps().getFirst())
                        : sensitivity
                                        .map(seen -> withNoGap(comparison, seen))
                                        .orElseGet(() -> withNothingInCommon(comparison))
                                + failedRuns(comparison));
    }

    private static Conclusion of(Comparison comparison, Answer answer, String headline) {
        return new Conclusion(
                answer,
                headline,
                comparison.failures().stream()
                        .map(failure -> GapText.withHosts(failure.launch()) + ": " + failure.reason())
                        .toList(),
                Stream.concat(unfairness(comparison.sets()).stream(), unmeasured(comparison))
                        .toList(),
                method(comparison, answer));
    }

    /** Each name stands beside its value. */
    static List<String> unfairness(List<CurveSet> sets) {
        Map<String, Map<String, Set<String>>> things = new LinkedHashMap<>();
        for (CurveSet set : sets) {
            set.unfairness()
                    .forEach((thing, holders) ->
                            holders.forEach((value, names) -> things.computeIfAbsent(thing, _ -> new LinkedHashMap<>())
                                    .computeIfAbsent(value, _ -> new LinkedHashSet<>())
                                    .addAll(names)));
        }
        Stream<String> unlike = things.entrySet().stream()
                .map(thing -> "Not like for like, in " + thing.getKey() + ": "
                        + thing.getValue().entrySet().stream()
                                .map(value -> value.getKey() + " for " + Words.some(value.getValue(), 2, " and "))
                                .collect(Collectors.joining("; ")));
        return Stream.concat(unlike, SharedBufferNotes.warning(sets).stream()).toList();
    }

    private static Stream<String> unmeasured(Comparison comparison) {
        return comparison.unmeasured().entrySet().stream()
                .map(node -> "Not judged: " + node.getKey().name() + " has no " + Words.some(node.getValue()));
    }

    /** Whoever reads only the first line must not take "none is slow" for "all are sound". */
    private static String failedRuns(Comparison comparison) {
        long failed = comparison.failures().stream()
                .map(Comparison.Failure::launch)
                .distinct()
                .count();
        return failed == 0 ? "" : ". " + Words.count(failed, "run") + " failed";
    }

    private static String withNothingInCommon(Comparison comparison) {
        return comparison.sides().size() == 1
                ? "Nothing to compare: these are the runs of one group"
                : "Nothing to compare: these results have no collective in common, or no size";
    }

    private static String withNoGap(Comparison comparison, Sensitivity seen) {
        String visible = GapText.size(seen.visible());
        if (comparison.isFleet()) {
            String members = comparison.grouping().fleetMembers()
                    + (comparison.grouping().bases().contains(Grouping.Basis.FILES) ? " runs" : " nodes");
            return seen.isUseful()
                    ? "None of the " + members + " is slow: a gap of " + visible + " would have shown"
                    : "Cannot tell: none of the " + members + " stands out, but only a gap of " + visible
                            + " was sure to show. " + seen.launchesNeeded() + " runs of each would measure the noise";
        }
        if (seen.isUseful()) {
            return "No difference: a gap of " + visible + " at all sizes would have shown";
        }
        if (seen.launches() > 1 && seen.visible() > HOPELESS) {
            return "Cannot tell: the launches scatter so widely that any gap could hide. Take more runs, on a quieter machine";
        }
        return seen.launches() < 2
                ? "Cannot tell: with one run of a side, launch noise could explain every gap. " + seen.launchesNeeded()
                        + " runs a side would measure that noise"
                : "Cannot tell: the launches scatter so widely that only a gap of " + visible
                        + " was sure to show. About " + seen.launchesNeeded() + " runs a side would show "
                        + GapText.size(Sensitivity.USEFUL);
    }

    private static List<String> method(Comparison comparison, Answer answer) {
        List<String> lines = new ArrayList<>();
        List<String> bases = comparison.grouping().bases().stream()
                .flatMap(basis -> switch (basis) {
                    case GIVEN -> Stream.empty();
                    case FACTS -> Stream.of("by set-up, versions and settings");
                    case ALGORITHMS -> Stream.of("by algorithm");
                    case HOSTS -> Stream.of("by hosts");
                    case FILES -> Stream.of("by file");
                })
                .toList();
        SharedBufferNotes.likeForLike(comparison.sets()).ifPresent(lines::add);
        if (!bases.isEmpty()) {
            lines.add("The runs were grouped " + String.join(", then ", bases)
                    + ". To choose the groups, give --group NAME=PATH.");
        }
        if (comparison.grouping().fleetMembers() > 0
                || comparison.gaps().stream().anyMatch(gap -> gap.basis() != Gap.Basis.BETWEEN_GROUPS)) {
            lines.add("Like nodes or runs were each held against their peers: the fastest of them that agree.");
        }
        comparison.sensitivity().ifPresent(seen -> {
            if (answer == Answer.DIFFERENT) {
                lines.add("Where no gap is named, one "
                        + (seen.visible() > HOPELESS ? "of any size" : "below " + GapText.size(seen.visible()))
                        + " may have been missed.");
            }
            if (seen.launches() == 1) {
                lines.add(
                        "One stall can spoil one size of a launch, so a gap at a single size counts only if it is over 3×.");
            }
            seen.assumed().forEach(noise -> lines.add(assumption(noise)));
            if (seen.launches() > 1 && seen.launches() < Sensitivity.ENOUGH_LAUNCHES) {
                lines.add("With fewer than " + Sensitivity.ENOUGH_LAUNCHES + " runs a side, launches are assumed to"
                        + " scatter round one speed, and not to jump between two.");
            }
        });
        return lines;
    }

    private static String assumption(LaunchNoise noise) {
        return "There are too few runs to measure the noise, so launches "
                + switch (noise) {
                    case HOST ->
                        "on host memory are assumed to differ by up to " + GapText.size(noise.ratioAt(0)) + ".";
                    case GPU ->
                        "on GPUs are assumed to differ by up to " + GapText.size(noise.ratioAt(0)) + " below "
                                + Sizes.format(LaunchNoise.LARGE_BYTES) + ", and by "
                                + GapText.size(noise.ratioAt(LaunchNoise.LARGE_BYTES)) + " from there.";
                };
    }
}
