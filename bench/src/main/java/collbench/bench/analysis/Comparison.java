package collbench.bench.analysis;

import collbench.bench.results.ResultFiles;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Results side by side: their curves, how their set-ups differ, and the gaps between them that the data supports. */
public final class Comparison {
    /** The chance of any gap at all between groups that do not differ. */
    private static final double FALSE_ALARMS = 0.02;

    /** A launch that failed, or cannot be trusted. */
    public record Failure(Party launch, String reason) {}

    private final Grouping grouping;
    private final List<CurveSet> sets;
    private final Map<List<Side>, SidePair> pairs = new HashMap<>();
    private final double falseAlarmsPerPair;
    private final List<Gap> gaps = new ArrayList<>();
    private final List<Sensitivity> sensitivities = new ArrayList<>();

    public Comparison(Grouping grouping) {
        this.grouping = grouping;
        List<RunGroup> launches = launches();
        if (launches.size() > 1) {
            launches.forEach(launch -> RunGroup.requireCollective(launch.file(), launch.runs()));
        }
        sets = CurveMatcher.match(sides());
        List<List<Side>> contests =
                grouping.rivals().stream().flatMap(Comparison::contests).toList();
        falseAlarmsPerPair = FALSE_ALARMS / Math.max(1, contests.size());
        List<Gap> acrossScales = new ArrayList<>();
        for (List<Side> contest : contests) {
            SidePair pair = pair(contest.getFirst(), contest.getLast());
            (contest.getFirst().rankCounts().equals(contest.getLast().rankCounts()) ? gaps : acrossScales)
                    .addAll(pair.gaps().stream()
                            .filter(gap -> !gap.series().isPass() || haveOneWorkload(contest))
                            .toList());
            pair.sensitivity().ifPresent(sensitivities::add);
        }
        grouping.fleets().forEach(fleet -> gaps.addAll(fleet.gaps()));
        if (sensitivities.isEmpty()) {
            grouping.fleets().forEach(fleet -> fleet.sensitivity().ifPresent(sensitivities::add));
        }
        if (sides().size() == 1 && grouping.fleets().isEmpty()) {
            sets.forEach(set -> gaps.addAll(set.gapsWithinLaunch()));
        }
        gaps.sort(Gap.WORST_FIRST);
        acrossScales.sort(Gap.WORST_FIRST);
        gaps.addAll(acrossScales);
    }

    public Grouping grouping() {
        return grouping;
    }

    /** The first is the reference. */
    public List<Side> sides() {
        return grouping.sides();
    }

    public List<CurveSet> sets() {
        return sets;
    }

    /** The worst first, but last those that a different rank count may explain. Those of a lone launch are between its algorithms. */
    public List<Gap> gaps() {
        return gaps;
    }

    /** Empty where nothing was held against anything. */
    public Optional<Sensitivity> sensitivity() {
        return sensitivities.stream().reduce(Sensitivity::and);
    }

    /** The passes of different workloads are different work, whatever their bytes add up to. */
    public boolean workloadsDiffer() {
        return !haveOneWorkload(sides());
    }

    private static boolean haveOneWorkload(List<Side> some) {
        return Passes.workloads(some.stream()
                                .flatMap(side -> side.launches().stream())
                                .toList())
                        .size()
                < 2;
    }

    /** Whether the question was which of several like nodes or runs is slow, and not which group is faster. */
    public boolean isFleet() {
        return grouping.fleetMembers() > 0 && grouping.rivals().stream().allMatch(sides -> sides.size() < 2);
    }

    /** The time of the set's reference over that of {@code curve}, so above 1 is faster, with its interval. */
    public Optional<Ratio> speedRatio(CurveSet set, Curve curve, long bytes) {
        Curve reference = set.reference();
        if (curve.source().equals(reference.source())) {
            return Optional.empty();
        }
        return reference
                .at(bytes)
                .flatMap(point -> pair(reference.source(), curve.source()).at(curve, point.bytes()))
                .map(Ratio::inverse);
    }

    /** What is known of the sides, by name, with a value for each. */
    public Map<String, List<String>> facts() {
        Map<String, List<String>> facts =
                Facts.of(sides().stream().map(Side::launches).toList());
        List<String> hosts = sides().stream()
                .map(side -> side.party().hosts().isEmpty()
                        ? Setup.NOT_STATED
                        : Words.some(side.party().hosts()))
                .toList();
        if (!grouping.bases().contains(Grouping.Basis.HOSTS) && !hosts.stream().allMatch(Setup.NOT_STATED::equals)) {
            facts.put("hosts", hosts);
        }
        if (sides().stream().noneMatch(side -> side.command().isEmpty())) {
            facts.put("command", sides().stream().map(Side::command).toList());
        }
        return facts;
    }

    public Map<String, List<String>> differences() {
        Map<String, List<String>> facts = facts();
        facts.values().removeIf(values -> values.stream().distinct().count() == 1);
        facts.putAll(LibraryChoices.differences(sides()));
        return facts;
    }

    public List<Failure> failures() {
        return launches().stream()
                .flatMap(launch -> launch.failures().stream()
                        .map(reason ->
                                new Failure(Party.of(ResultFiles.nameOf(launch.file()), List.of(launch)), reason)))
                .toList();
    }

    /** The collectives that a node lacks and most of its peers have. It was not judged in them. */
    public Map<Party, List<String>> unmeasured() {
        Map<Party, List<String>> unmeasured = new LinkedHashMap<>();
        grouping.fleets().forEach(fleet -> unmeasured.putAll(fleet.unmeasured()));
        return unmeasured;
    }

    private List<RunGroup> launches() {
        return sides().stream().flatMap(side -> side.launches().stream()).toList();
    }

    private SidePair pair(Side first, Side second) {
        return pairs.computeIfAbsent(
                List.of(first, second), _ -> new SidePair(first, second, sets, falseAlarmsPerPair));
    }

    /** Every pair; of very many sides, each with the first. */
    private static Stream<List<Side>> contests(List<Side> sides) {
        return IntStream.range(0, sides.size() > Grouping.MOST_SIDES ? 1 : sides.size())
                .boxed()
                .flatMap(first -> sides.stream().skip(first + 1L).map(second -> List.of(sides.get(first), second)));
    }
}
