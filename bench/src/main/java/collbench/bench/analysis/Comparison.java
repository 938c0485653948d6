package collbench.bench.analysis;

import collbench.bench.results.Runs;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Results side by side: which of their curves belong together, and how their set-ups differ. */
public final class Comparison {
    /** The parts of a set-up that change what a figure means. The others are what one compares to find out. */
    private static final List<String> MUST_BE_ALIKE = List.of(Setup.RANKS, Setup.NODES, Setup.SPLIT, Setup.TIMING);

    private static final int WORST_MISMATCH = 8 + 4 + 2 + 1;

    private final List<RunGroup> sides;
    private final List<String> names;
    private final List<CurveSet> sets;

    /** The first side is the reference. A lone side's algorithms are compared with each other. */
    public Comparison(List<RunGroup> sides) {
        this.sides = List.copyOf(sides);
        names = names(sides);
        List<List<Curve>> groups = new ArrayList<>();
        if (sides.size() == 1) {
            groups.addAll(byAlgorithm());
        } else {
            sides.forEach(side -> RunGroup.requireCollective(side.file(), side.runs()));
            IntStream.range(0, sides.size()).forEach(side -> place(side, groups));
            groups.forEach(Comparison::requireSizesAlike);
        }
        sets = groups.stream().map(CurveSet::new).toList();
    }

    public List<RunGroup> sides() {
        return sides;
    }

    /** A short name for each side: its GPU model where those tell the sides apart, else its file. */
    public List<String> names() {
        return names;
    }

    public List<CurveSet> sets() {
        return sets;
    }

    /** What is known of the sides, by name, with a value for each. */
    public Map<String, List<String>> facts() {
        List<Map<String, String>> all = sides.stream().map(Comparison::facts).toList();
        Map<String, List<String>> facts = new LinkedHashMap<>();
        all.stream()
                .flatMap(side -> side.keySet().stream())
                .distinct()
                .forEach(name -> facts.put(
                        name,
                        all.stream()
                                .map(side -> side.getOrDefault(name, Setup.NOT_STATED))
                                .toList()));
        facts.values().removeIf(values -> values.stream().allMatch(Setup.NOT_STATED::equals));
        return facts;
    }

    public Map<String, List<String>> differences() {
        Map<String, List<String>> facts = facts();
        facts.values().removeIf(values -> values.stream().distinct().count() == 1);
        return facts;
    }

    /** Why a set's curves are not like for like. */
    public List<String> unfairness(CurveSet set) {
        List<RunGroup> sources =
                set.curves().stream().map(Curve::source).distinct().toList();
        List<String> warnings = new ArrayList<>();
        for (String part : MUST_BE_ALIKE) {
            List<String> values = sources.stream()
                    .map(side -> side.setup().part(part))
                    .distinct()
                    .toList();
            if (values.size() > 1) {
                String subject = switch (part) {
                    case Setup.RANKS -> "rank count";
                    case Setup.NODES -> "node count";
                    default -> part;
                };
                warnings.add("the " + subject + (values.contains(Setup.NOT_STATED) ? "s may differ (" : "s differ (")
                        + String.join(" against ", values) + ")");
            }
        }
        warnings.addAll(set.unfairness());
        return warnings;
    }

    /** Each side's failures, under its name. */
    public List<String> failures() {
        return IntStream.range(0, sides.size())
                .boxed()
                .flatMap(side -> sides.get(side).failures().stream().map(failure -> names.get(side) + ": " + failure))
                .toList();
    }

    private static Map<String, String> facts(RunGroup side) {
        Map<String, String> facts = new LinkedHashMap<>(side.setup().parts());
        if (!side.ranksByHost().isEmpty()) {
            facts.put("hosts", Words.some(side.ranksByHost().keySet()));
        }
        facts.putAll(side.circumstances());
        return facts;
    }

    private static List<String> names(List<RunGroup> sides) {
        List<Function<RunGroup, String>> choices = List.of(
                side -> side.setup().part(Setup.GPU),
                side -> String.valueOf(side.file().getFileName()),
                side -> side.file().toString());
        for (Function<RunGroup, String> choice : choices) {
            List<String> names = sides.stream().map(choice).distinct().toList();
            if (names.size() == sides.size() && !names.contains(Setup.NOT_STATED)) {
                return names;
            }
        }
        return IntStream.range(0, sides.size())
                .mapToObj(side -> sides.get(side).file().getFileName() + " #" + (side + 1))
                .toList();
    }

    private Collection<List<Curve>> byAlgorithm() {
        Map<Series, List<Curve>> groups = new LinkedHashMap<>();
        RunGroup side = sides.getFirst();
        boolean several = side.curves().keySet().stream()
                        .map(Series::algorithm)
                        .distinct()
                        .count()
                > 1;
        side.curves()
                .forEach((series, points) -> groups.computeIfAbsent(
                                new Series(
                                        series.collective(),
                                        "",
                                        series.type(),
                                        series.op(),
                                        series.root(),
                                        series.inPlace()),
                                _ -> new ArrayList<>())
                        .add(new Curve(several ? series.algorithm() : names.getFirst(), side, series, points)));
        return groups.values();
    }

    /** Pairs a side's curves with the groups so far, the best matches first. What is left over starts a group. */
    private void place(int index, List<List<Curve>> groups) {
        RunGroup side = sides.get(index);
        List<Curve> unplaced = new ArrayList<>();
        side.curves().forEach((series, points) -> unplaced.add(new Curve(names.get(index), side, series, points)));
        for (int allowed = 0; allowed <= WORST_MISMATCH; allowed++) {
            for (List<Curve> group : groups) {
                for (int i = 0; i < unplaced.size() && !group.getLast().source().equals(side); i++) {
                    if (mismatch(group.getFirst().series(), unplaced.get(i).series()) <= allowed) {
                        group.add(labelled(unplaced.remove(i), group.getFirst()));
                    }
                }
            }
        }
        unplaced.forEach(curve -> groups.add(new ArrayList<>(List.of(curve))));
    }

    private static Curve labelled(Curve curve, Curve reference) {
        String algorithm = curve.series().algorithm();
        return algorithm.equals(reference.series().algorithm())
                ? curve
                : new Curve(curve.name() + " (" + algorithm + ")", curve.source(), curve.series(), curve.points());
    }

    private static int mismatch(Series first, Series second) {
        if (!first.collective().equals(second.collective()) || first.inPlace() != second.inPlace()) {
            return Integer.MAX_VALUE;
        }
        return (first.type().equals(second.type()) ? 0 : 8)
                + (first.op().equals(second.op()) ? 0 : 4)
                + (first.algorithm().equals(second.algorithm()) ? 0 : 2)
                + (first.root() == second.root() ? 0 : 1);
    }

    private static void requireSizesAlike(List<Curve> group) {
        List<Curve> perRank = group.stream()
                .filter(curve -> Runs.lacksRanksForSizes(
                        curve.source().runs().getFirst(), curve.series().collective()))
                .toList();
        if (!perRank.isEmpty() && perRank.size() < group.size()) {
            throw BenchException.badInput(perRank.getFirst().source().file() + ": OSU's size for "
                    + group.getFirst().series().collective()
                    + " is one rank's share, and the log does not say how many ranks ran; give --ranks");
        }
    }
}
