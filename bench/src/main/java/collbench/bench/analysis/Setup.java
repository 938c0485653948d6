package collbench.bench.analysis;

import collbench.bench.results.Runs;
import collbench.bench.text.Words;
import collbench.core.result.Method;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What must be equal for two runs to be judged against each other. Hosts, transports and versions are left out on
 * purpose: a job gets other nodes every night, and a change in the rest is what a check is there to catch.
 */
public record Setup(Map<String, String> parts) {
    static final String GPU = "GPU or CPU model";
    static final String NODES = "nodes";
    static final String RANKS = "ranks";
    static final String RANKS_PER_NODE = "ranks per node";
    static final String BACKEND = "backend";
    static final String MEMORY = "memory";
    static final String SPLIT = "split";
    static final String TIMING = "timing method";
    static final String NOT_STATED = "not stated";
    private static final String LABEL = "label ";

    /** {@code match} names the labels that count too. */
    public static Setup of(RunResult run, List<String> match) {
        Map<String, Long> ranksByHost = ranksByHost(run);
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put(GPU, joined(run.devices().stream().map(RankInfo::deviceName)));
        parts.put(
                NODES, ranksByHost.isEmpty() ? run.labels().getOrDefault(NODES, NOT_STATED) : "" + ranksByHost.size());
        parts.put(RANKS, Objects.toString(run.ranks(), NOT_STATED));
        parts.put(RANKS_PER_NODE, joined(ranksByHost.values().stream().map(String::valueOf)));
        parts.put(BACKEND, Objects.toString(run.backend(), NOT_STATED));
        parts.put(MEMORY, Objects.toString(run.memory(), NOT_STATED));
        parts.put(SPLIT, split(run));
        parts.put(TIMING, timing(run));
        match.stream()
                .sorted()
                .forEach(key -> parts.put(LABEL + key, run.labels().getOrDefault(key, NOT_STATED)));
        return new Setup(parts);
    }

    static Map<String, Long> ranksByHost(RunResult run) {
        return run.devices().stream()
                .map(RankInfo::host)
                .filter(host -> !host.isEmpty())
                .collect(Collectors.groupingBy(host -> host, LinkedHashMap::new, Collectors.counting()));
    }

    String part(String name) {
        return parts.getOrDefault(name, NOT_STATED);
    }

    /** 0 where the runs do not say. */
    int nodes() {
        return number(NODES);
    }

    /** 0 where the runs do not say. */
    public int ranks() {
        return number(RANKS);
    }

    private int number(String name) {
        return part(name).matches("\\d{1,9}") ? Integer.parseInt(part(name)) : 0;
    }

    public String backend() {
        return part(BACKEND);
    }

    public String memory() {
        return part(MEMORY);
    }

    boolean differsInNodeCountAlone(Setup other) {
        return nodes() > 0
                && other.nodes() > 0
                && nodes() != other.nodes()
                && parts.keySet().stream()
                        .allMatch(name -> name.equals(NODES)
                                || name.equals(RANKS)
                                || part(name).equals(other.part(name)));
    }

    /** Each as "nodes: 4 there, 2 here". */
    List<String> differencesIn(Setup other) {
        return parts.keySet().stream()
                .filter(name -> !part(name).equals(other.part(name)))
                .map(name -> name + ": " + other.part(name) + " there, " + part(name) + " here")
                .toList();
    }

    @Override
    public String toString() {
        List<String> words = new ArrayList<>();
        parts.forEach((name, value) -> {
            if (!value.equals(NOT_STATED) && !(name.equals(SPLIT) && value.equals("none"))) {
                words.add(
                        switch (name) {
                            case GPU, BACKEND, TIMING -> value;
                            case MEMORY -> value + " memory";
                            case NODES, RANKS -> value + " " + (value.equals("1") ? name.replaceFirst("s$", "") : name);
                            case RANKS_PER_NODE -> value + " per node";
                            default -> name.replace(LABEL, "") + "=" + value;
                        });
            }
        });
        return words.isEmpty() ? NOT_STATED : String.join(", ", words);
    }

    private static String joined(Stream<String> values) {
        String text =
                values.filter(value -> !value.isEmpty()).distinct().sorted().collect(Collectors.joining(" and "));
        return text.isEmpty() ? NOT_STATED : text;
    }

    /** By the groups themselves, which nccl-tests' logs show too, and so whichever way the split was spelt. */
    private static String split(RunResult run) {
        long groups = run.devices().stream().map(RankInfo::group).distinct().count();
        if (groups <= 1) {
            return Objects.toString(run.split(), "none");
        }
        int firstGroup = run.devices().getFirst().group();
        List<String> members = run.devices().stream()
                .filter(rank -> rank.group() == firstGroup)
                .map(rank -> String.valueOf(rank.rank()))
                .toList();
        return groups + " groups, the first of ranks " + Words.some(members);
    }

    /** The size range and the warm-up are no part of it: a sweep that shrinks must fail, not start a new history. */
    private static String timing(RunResult run) {
        Method method = run.method();
        if (method == null) {
            return run.tool().equals(Runs.OSU) ? "OSU's loop" : NOT_STATED;
        }
        return (run.soak() == null ? "" : "soak in ")
                + (run.replay() == null
                        ? ""
                        : "replay of workload " + run.replay().digest() + " in ")
                + (method.iterations() == null ? "adaptive batches" : "-n " + method.iterations())
                + flag("-t", method.threads(), 1)
                + flag("-g", method.gpusPerThread(), 1)
                + flag("-m", method.aggregatedIterations(), 1)
                + flag("-G", method.graphLaunches(), 0)
                + flag("-z", method.blocking(), 0)
                + flag("-a", method.average(), 1)
                + flag("-u", method.unalignElements(), 0)
                + flag("-F", method.cacheFlushInterval(), 0)
                + (method.rotatingTensor() ? " -E 1" : "")
                + (method.cpuTime() ? " -C 1" : "")
                + (method.oneBuffer() ? " on one buffer" : "");
    }

    private static String flag(String name, int value, int usual) {
        return value == usual ? "" : " " + name + " " + value;
    }
}
