package collbench.bench.analysis;

import collbench.bench.results.Runs;
import collbench.bench.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Launches sorted into sides, and which of those are held against each other. */
public final class Grouping {
    /** More sides than this are neither read nor told apart on a chart. */
    public static final int MOST_SIDES = 8;

    public enum Basis {
        GIVEN,
        FACTS,
        ALGORITHMS,
        HOSTS,
        FILES
    }

    private final List<Side> sides = new ArrayList<>();
    private final List<List<Side>> rivals = new ArrayList<>();
    private final List<Fleet> fleets = new ArrayList<>();
    private final Set<Basis> bases = EnumSet.noneOf(Basis.class);
    private int fleetMembers;

    private Grouping() {}

    public static Grouping given(List<Side> sides) {
        Grouping grouping = new Grouping();
        grouping.bases.add(Basis.GIVEN);
        grouping.addWhole(sides);
        return grouping;
    }

    /**
     * Launches whose set-up, versions and settings agree are one kind, and kinds are held against each other. A kind that
     * has no such rival is what the user is asking about, and is divided by hosts or by files.
     */
    public static Grouping of(List<RunGroup> launches) {
        List<Side> byFacts = named(kinds(launches), "");
        List<Side> kinds = byFacts.stream()
                .flatMap(kind -> byAlgorithms(kind, byFacts.size() > 1).stream())
                .toList();
        List<Set<String>> collectives =
                kinds.stream().map(kind -> collectives(kind.launches())).toList();
        long files = files(launches);
        Grouping grouping = new Grouping();
        List<Side> whole = new ArrayList<>();
        List<Side> divided = new ArrayList<>();
        for (int i = 0; i < kinds.size(); i++) {
            Set<String> own = collectives.get(i);
            boolean hasRival = collectives.stream()
                            .filter(other -> !Collections.disjoint(own, other))
                            .count()
                    > 1;
            boolean inEveryFile = files > 1 && files(kinds.get(i).launches()) == files;
            (hasRival && !inEveryFile ? whole : divided).add(kinds.get(i));
        }
        grouping.addKinds(whole);
        divided.forEach(kind -> grouping.addDivided(kind, measured(kinds) > 1));
        if (measured(byFacts) > 1) {
            grouping.bases.add(Basis.FACTS);
        }
        if (kinds.size() > byFacts.size()) {
            grouping.bases.add(Basis.ALGORITHMS);
        }
        return grouping;
    }

    /** The first is the reference. Of many nodes, those with no gap make one side. */
    public List<Side> sides() {
        return sides;
    }

    public Set<Basis> bases() {
        return bases;
    }

    /** How many like nodes or runs were each held against their peers, and not first put in groups. */
    public int fleetMembers() {
        return fleetMembers;
    }

    /** Each list's sides are held against each other. */
    List<List<Side>> rivals() {
        return rivals;
    }

    List<Fleet> fleets() {
        return fleets;
    }

    private void addWhole(List<Side> groups) {
        sides.addAll(groups);
        rivals.add(groups);
        groups.stream()
                .map(group -> nodes(group, ""))
                .filter(nodes -> !nodes.isEmpty())
                .forEach(this::addFleet);
    }

    /** A faulty node says nothing of its kind, and its scatter would hide the gaps between the kinds. So it stands apart. */
    private void addKinds(List<Side> kinds) {
        List<Side> sound = new ArrayList<>();
        List<Side> outliers = new ArrayList<>();
        List<String> hosts =
                kinds.stream().flatMap(kind -> kind.party().hosts().stream()).toList();
        boolean hostsRecur = Set.copyOf(hosts).size() < hosts.size();
        for (Side kind : kinds) {
            List<Side> nodes = nodes(kind, hostsRecur ? ", " + kind.name() : "");
            List<Side> apart = nodes.isEmpty() ? List.of() : outliers(nodes);
            boolean setApart = measured(nodes) >= Fleet.LEAST && !apart.isEmpty() && apart.size() < measured(nodes);
            sound.add(setApart ? new Side(kind.name(), launches(without(nodes, apart))) : kind);
            outliers.addAll(setApart ? apart : List.of());
        }
        rivals.add(sound);
        sides.addAll(sound);
        sides.addAll(outliers);
    }

    /** Empty unless several of them measured the same thing. */
    private static List<Side> nodes(Side group, String suffix) {
        List<List<RunGroup>> nodes = divided(group.launches(), Grouping::hosts);
        return nodes.size() > 1 && group.repeats() > 1 ? named(nodes, suffix) : List.of();
    }

    private void addDivided(Side kind, boolean amongKinds) {
        List<List<RunGroup>> byHosts = divided(kind.launches(), Grouping::hosts);
        List<List<RunGroup>> byFile = divided(kind.launches(), RunGroup::file);
        boolean filesAreSides = byHosts.size() == 1
                || (byFile.size() > 1
                        && byFile.size() <= MOST_SIDES
                        && byFile.stream().allMatch(file -> new Side("", file).repeats() > 1));
        List<List<RunGroup>> parts = filesAreSides ? byFile : byHosts;
        if (parts.size() == 1 || kind.repeats() < 2) {
            sides.add(kind);
            return;
        }
        bases.add(filesAreSides ? Basis.FILES : Basis.HOSTS);
        List<Side> units = named(parts, amongKinds ? ", " + kind.name() : "");
        if (units.size() < Fleet.LEAST
                || (units.size() <= MOST_SIDES && units.stream().allMatch(unit -> unit.repeats() > 1))) {
            addWhole(units);
            return;
        }
        fleetMembers += measured(units);
        List<Side> apart = outliers(units);
        if (units.size() <= MOST_SIDES) {
            sides.addAll(units);
            return;
        }
        List<Side> rest = without(units, apart);
        if (!rest.isEmpty()) {
            sides.add(new Side(
                    (apart.isEmpty() ? "all " : "the other ") + measured(rest) + (amongKinds ? ", " + kind.name() : ""),
                    launches(rest)));
        }
        sides.addAll(apart);
    }

    private List<Side> outliers(List<Side> members) {
        Map<Party, Side> byParty = members.stream().collect(Collectors.toMap(Side::party, member -> member));
        return addFleet(members).outliers().stream().map(byParty::get).toList();
    }

    private static List<Side> without(List<Side> all, List<Side> some) {
        Set<Side> leftOut = Set.copyOf(some);
        return all.stream().filter(side -> !leftOut.contains(side)).toList();
    }

    private static List<RunGroup> launches(List<Side> sides) {
        return sides.stream().flatMap(side -> side.launches().stream()).toList();
    }

    /** A node that failed before its first point was held against nobody. */
    private static int measured(List<Side> units) {
        return (int) units.stream().filter(unit -> unit.repeats() > 0).count();
    }

    private Fleet addFleet(List<Side> members) {
        fleets.add(Fleet.ofNodes(members));
        return fleets.getLast();
    }

    private static List<List<RunGroup>> kinds(List<RunGroup> launches) {
        List<List<RunGroup>> kinds = divided(launches, launch -> {
            Map<String, String> facts = Facts.of(launch);
            facts.keySet().removeIf(Facts::isLabel);
            return facts;
        });
        if (kinds.size() == 1) {
            // A label may name a side, but may as well number the launches.
            List<List<RunGroup>> labelled = divided(launches, Facts::of);
            return labelled.stream().allMatch(kind -> kind.size() > 1) ? labelled : kinds;
        }
        // Something differs from node to node, such as a file's name in a setting.
        return kinds.size() > MOST_SIDES ? divided(launches, RunGroup::setup) : kinds;
    }

    /** Algorithms that were launched apart are rivals. Launches that share one, as where a run ended early, stay together. */
    private static List<Side> byAlgorithms(Side kind, boolean amongKinds) {
        List<List<RunGroup>> parts = divided(kind.launches(), RunGroup::algorithms);
        boolean apart = areDisjoint(parts.stream().map(part -> part.getFirst().algorithms()));
        if (!apart || areDisjoint(parts.stream().map(Grouping::collectives))) {
            return List.of(kind);
        }
        return parts.stream()
                .map(part -> {
                    String algorithms = Words.some(part.getFirst().algorithms(), 2, "+");
                    String name = amongKinds ? kind.name() + " (" + algorithms + ")" : algorithms;
                    return new Side(
                            algorithms.isEmpty() ? part.getFirst().file().toString() : name, part);
                })
                .toList();
    }

    private static boolean areDisjoint(Stream<? extends Collection<String>> sets) {
        return sets.flatMap(Collection::stream).allMatch(new HashSet<>()::add);
    }

    private static List<Side> named(List<List<RunGroup>> parts, String suffix) {
        List<String> names = names(parts);
        return IntStream.range(0, parts.size())
                .mapToObj(part -> new Side(names.get(part) + suffix, parts.get(part)))
                .toList();
    }

    /** By what sets the parts apart. A run that died before it said anything has only its file to go by. */
    private static List<String> names(List<List<RunGroup>> parts) {
        List<List<RunGroup>> measured =
                parts.stream().filter(part -> !collectives(part).isEmpty()).toList();
        Optional<List<String>> byFacts = measured.size() <= MOST_SIDES ? Facts.names(measured) : Optional.empty();
        if (byFacts.isPresent()) {
            Iterator<String> next = byFacts.get().iterator();
            return parts.stream()
                    .map(part -> measured.contains(part)
                            ? next.next()
                            : part.getFirst().file().toString())
                    .toList();
        }
        List<Function<Party, List<String>>> choices = List.of(
                party -> parts.size() > 1 ? party.hosts() : List.of(),
                party -> party.files().stream()
                        .map(file -> String.valueOf(file.getFileName()))
                        .toList(),
                party -> party.files().stream().map(Path::toString).toList());
        List<Party> parties = parts.stream().map(part -> Party.of("", part)).toList();
        for (Function<Party, List<String>> choice : choices) {
            List<String> names = parties.stream()
                    .map(party -> Words.some(choice.apply(party), 1, "+"))
                    .distinct()
                    .toList();
            if (names.size() == parts.size() && !names.contains("")) {
                return names;
            }
        }
        return IntStream.range(0, parts.size())
                .mapToObj(part -> parts.get(part).getFirst().file().getFileName() + " #" + (part + 1))
                .toList();
    }

    private static List<List<RunGroup>> divided(List<RunGroup> launches, Function<RunGroup, Object> key) {
        return List.copyOf(launches.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private static Set<String> hosts(RunGroup launch) {
        return launch.ranksByHost().keySet();
    }

    private static Set<String> collectives(List<RunGroup> launches) {
        return launches.stream()
                .flatMap(launch -> launch.curves().keySet().stream())
                .map(series -> Runs.commonName(series.collective()))
                .collect(Collectors.toSet());
    }

    private static long files(List<RunGroup> launches) {
        return launches.stream().map(RunGroup::file).distinct().count();
    }
}
