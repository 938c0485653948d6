package collbench.bench.analysis;

import collbench.bench.text.Words;
import collbench.core.result.Network;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the files say of some launches: their set-up, versions and settings, by name. */
final class Facts {
    private static final String LABEL = "label ";
    private static final int LONGEST_PHRASE = 48;
    private static final String OR = " or ";

    private static final Set<String> OF_THE_SYSTEM =
            Set.of(Setup.GPU, Setup.BACKEND, Setup.MEMORY, RunGroup.NETWORK, "transport");

    private Facts() {}

    static Map<String, String> of(RunGroup launch) {
        Map<String, String> facts = new LinkedHashMap<>(launch.setup().parts());
        facts.putAll(launch.circumstances());
        return facts;
    }

    /** For each fact that anyone states, the value of each group; all its values, where its launches differ. */
    static Map<String, List<String>> of(List<List<RunGroup>> groups) {
        List<List<Map<String, String>>> all = groups.stream()
                .map(group -> group.stream().map(Facts::of).distinct().toList())
                .toList();
        Map<String, List<String>> facts = new LinkedHashMap<>();
        all.stream()
                .flatMap(List::stream)
                .flatMap(launch -> launch.keySet().stream())
                .distinct()
                .forEach(name -> facts.put(
                        name,
                        all.stream()
                                .map(group -> Words.some(
                                        group.stream()
                                                .map(launch -> launch.getOrDefault(name, absent(name)))
                                                .distinct()
                                                .sorted()
                                                .toList(),
                                        3,
                                        OR))
                                .toList()));
        facts.values().removeIf(values -> values.stream().allMatch(Setup.NOT_STATED::equals));
        return facts;
    }

    /**
     * What differs among launches that are taken for one system, each as "network: shared_memory or tcp". Sweeps are
     * joined for their different sizes and rank counts, so those do not count.
     */
    static List<String> mixedAmong(Collection<RunGroup> launches) {
        List<Map<String, String>> all =
                launches.stream().map(Facts::of).distinct().toList();
        List<String> mixed = new ArrayList<>();
        all.stream()
                .flatMap(launch -> launch.keySet().stream())
                .distinct()
                .filter(name -> isSetting(name) || OF_THE_SYSTEM.contains(name))
                .forEach(name -> {
                    List<String> values = all.stream()
                            .map(launch -> launch.getOrDefault(name, absent(name)))
                            .filter(value -> !value.equals(Setup.NOT_STATED) && !value.equals(Network.UNKNOWN.label()))
                            .distinct()
                            .sorted()
                            .toList();
                    if (values.size() > 1) {
                        mixed.add(name + ": " + Words.some(values, 3, OR));
                    }
                });
        return mixed;
    }

    static boolean isLabel(String name) {
        return name.startsWith(LABEL);
    }

    /** For each group, enough facts to tell it from the others, such as its GPU model. */
    static Optional<List<String>> names(List<List<RunGroup>> groups) {
        List<String> names = new ArrayList<>(Collections.nCopies(groups.size(), ""));
        // The user's own words say best what was meant, and a setting is the cause of what else changed with it.
        of(groups).entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing((String name) -> !name.equals(Setup.GPU))
                        .thenComparing(name -> !isLabel(name))
                        .thenComparing(name -> !isSetting(name))))
                .forEach(fact -> tellApart(names, fact.getKey(), fact.getValue()));
        boolean told = !names.contains("") && names.stream().distinct().count() == groups.size();
        return told ? Optional.of(names) : Optional.empty();
    }

    /** Adds the fact to the names that are still alike, where it differs among them. */
    private static void tellApart(List<String> names, String fact, List<String> values) {
        Map<String, List<Integer>> namesakes =
                IntStream.range(0, names.size()).boxed().collect(Collectors.groupingBy(names::get));
        namesakes.forEach((name, groups) -> {
            List<String> own = groups.stream().map(values::get).distinct().toList();
            boolean usable = own.size() > 1
                    && own.stream().allMatch(value -> phrase(fact, value).length() <= LONGEST_PHRASE)
                    && own.stream().noneMatch(value -> value.contains(OR))
                    && (own.size() > 2 || !own.contains(Setup.NOT_STATED));
            for (int group : groups) {
                if (usable && !values.get(group).equals(Setup.NOT_STATED)) {
                    names.set(group, (name.isEmpty() ? "" : name + ", ") + phrase(fact, values.get(group)));
                }
            }
        });
    }

    private static String phrase(String name, String value) {
        boolean assigned = isLabel(name) || (isSetting(name) && !value.equals(absent(name)));
        return switch (name) {
            case Setup.GPU, Setup.TIMING, "tool" -> value;
            case Setup.NODES, Setup.RANKS -> value + " " + (value.equals("1") ? name.replaceFirst("s$", "") : name);
            default -> name.replace(LABEL, "") + (assigned ? "=" : " ") + value;
        };
    }

    private static boolean isSetting(String name) {
        return name.matches("[A-Z]+_.*");
    }

    private static String absent(String name) {
        return isSetting(name) ? "not set" : Setup.NOT_STATED;
    }
}
