package collbench.mpi;

import collbench.core.BenchException;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.RulesFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * The classic rules file of coll/tuned, which 4.1 and 5.0 both load: counts, each followed by what it counts. A block
 * holds from its number of ranks up to the next block's, and a rule from its size up to the next rule's.
 *
 * <p>Open MPI skips what is not a number, and drops a file that it cannot read without a word. Here both are errors.
 */
final class TunedRulesFile {
    private static final String VERSION_2 = "rule-file-version-2";

    /** In the order of their numbers. */
    private static final List<String> COLLECTIVES = List.of(("allgather allgatherv allreduce alltoall alltoallv"
                    + " alltoallw barrier bcast exscan gather gatherv reduce reduce_scatter reduce_scatter_block scan"
                    + " scatter scatterv neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv"
                    + " neighbor_alltoallw")
            .split(" "));

    private record Word(String text, int line) {}

    private record Row(int algorithm, int fanout, int segmentBytes, int maxRequests) {}

    private final Deque<Word> words = new ArrayDeque<>();
    private final ToIntFunction<TunedCollective> algorithms;
    private final boolean hasRequests;
    private int line = 1;

    private TunedRulesFile(String text, boolean takesVersion2, ToIntFunction<TunedCollective> algorithms) {
        this.algorithms = algorithms;
        String[] lines = text.replace("\uFEFF", "").split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            for (String word : lines[i].split("#", 2)[0].split("[\\s\\h]+", -1)) {
                if (!word.isEmpty()) {
                    words.add(new Word(word, i + 1));
                }
            }
        }
        refuseIf(text.contains("\0"), "it is not text in UTF-8; save it as that");
        refuseIf(
                text.stripLeading().startsWith("{"),
                "it is JSON; give the file of --rules, not of --output. Rules in JSON need Open MPI 6.0");
        refuseIf(
                lines.length == 1 && text.strip().contains("\r"),
                "its lines end with CR alone, so Open MPI would take them for one; save it with LF");
        this.hasRequests = text.startsWith(VERSION_2);
        if (hasRequests) {
            refuseIf(
                    !takesVersion2,
                    VERSION_2 + " needs Open MPI 4.1.8 or 5.0.7, and this one would ignore the whole file");
            words.remove();
        }
    }

    static String write(List<String> heading, List<Rule> rules, int ranks) {
        Map<TunedCollective, NavigableMap<Long, TunedAlgorithm>> tables = new EnumMap<>(TunedCollective.class);
        for (Rule rule : rules) {
            TunedAlgorithm algorithm = (TunedAlgorithm) rule.candidate();
            TunedAlgorithm builtIn = TunedAlgorithm.builtIn(algorithm.collective());
            NavigableMap<Long, TunedAlgorithm> table =
                    tables.computeIfAbsent(algorithm.collective(), _ -> new TreeMap<>(Map.of(0L, builtIn)));
            table.put(rule.fromBytes(), algorithm);
            if (rule.toBytes() < Long.MAX_VALUE) {
                table.put(rule.toBytes() + 1, builtIn);
            }
        }
        List<String> lines = new ArrayList<>();
        heading.forEach(text -> lines.add("# " + text));
        lines.add("# Open MPI applies these to every communicator of " + ranks + " ranks, whatever its hosts.");
        lines.add("# A rule is: from bytes, algorithm, fan-out, segment size. Algorithm 0 is the built-in choice.");
        lines.add(noted(tables.size(), "collectives"));
        tables.forEach((collective, table) -> {
            Map<Long, TunedAlgorithm> neutral = Map.of(0L, TunedAlgorithm.builtIn(collective));
            lines.add("");
            lines.add(noted(collective.id(), collective.target().label()));
            lines.add(noted(3, "communicator sizes"));
            // The first block also catches all smaller communicators, and the last all larger ones.
            block(lines, 1, neutral);
            block(lines, ranks, table);
            block(lines, ranks + 1, neutral);
        });
        return String.join("\n", lines) + "\n";
    }

    /** @param algorithms how many the library has for a collective */
    static RulesFile read(String text, int ranks, boolean takesVersion2, ToIntFunction<TunedCollective> algorithms) {
        return new TunedRulesFile(text, takesVersion2, algorithms).rulesFor(ranks);
    }

    private static void block(List<String> lines, int ranks, Map<Long, TunedAlgorithm> table) {
        lines.add(noted(ranks, "ranks, and up to the next block"));
        lines.add(noted(table.size(), "rules"));
        table.forEach((bytes, use) -> lines.add(
                noted(bytes + " " + use.number() + " " + use.fanout() + " " + use.segmentBytes(), use.label())));
    }

    private static String noted(Object numbers, String comment) {
        return "%-24s # %s".formatted(numbers, comment);
    }

    private RulesFile rulesFor(int ranks) {
        List<Rule> rules = new ArrayList<>();
        List<String> others = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Set<Long> seen = new HashSet<>();
        for (long left = next("the number of collectives", COLLECTIVES.size()); left > 0; left--) {
            long id = next("a collective's number", COLLECTIVES.size() - 1);
            refuseIf(!seen.add(id), "collective " + id + " comes twice, and Open MPI would drop its first rules");
            Optional<TunedCollective> known = TunedCollective.withId(id);
            String name = known.map(one -> one.target().label()).orElse(COLLECTIVES.get((int) id));
            NavigableMap<Long, NavigableMap<Long, Row>> blocks = blocks(known);
            blocks.forEach((size, table) -> {
                if (table.values().stream().allMatch(row -> row.algorithm == 0)) {
                    return;
                }
                if (known.isEmpty() || !size.equals(blocks.floorKey(Math.max(ranks, blocks.firstKey())))) {
                    others.add(name + " on " + size + " ranks");
                } else {
                    rules.addAll(rules(known.get(), table));
                    if (size > ranks) {
                        warnings.add("the rules for " + name + " on " + size + " ranks also hold for these " + ranks
                                + ", as a file's first block takes all smaller communicators");
                    }
                }
                if (name.equals("gather") || name.equals("scatter")) {
                    warnings.add("the rules for " + name + " can hang a correct program, since Open MPI picks one by a"
                            + " count that some ranks may leave unset; remove them");
                }
            });
        }
        if (!words.isEmpty()) {
            line = words.element().line;
            throw error("the counts above end the file before this line, so Open MPI would ignore the rest");
        }
        return new RulesFile(rules, others, warnings.stream().distinct().toList());
    }

    private NavigableMap<Long, NavigableMap<Long, Row>> blocks(Optional<TunedCollective> collective) {
        int mostAlgorithms = collective.map(algorithms::applyAsInt).orElse(Integer.MAX_VALUE);
        NavigableMap<Long, NavigableMap<Long, Row>> blocks = new TreeMap<>();
        for (int left = nextInt("the number of communicator sizes"); left > 0; left--) {
            long ranks = nextInt("a communicator size");
            refuseIf(blocks.ceilingKey(ranks) != null, "communicator sizes must rise, and " + ranks + " does not");
            blocks.put(ranks, table(mostAlgorithms));
        }
        return blocks;
    }

    private NavigableMap<Long, Row> table(int mostAlgorithms) {
        NavigableMap<Long, Row> table = new TreeMap<>();
        for (int left = nextInt("the number of rules"); left > 0; left--) {
            long bytes = next("a message size in bytes", Long.MAX_VALUE);
            refuseIf(table.isEmpty() && bytes != 0, "the first rule must be for 0 bytes, or Open MPI ignores the file");
            refuseIf(table.ceilingKey(bytes) != null, "message sizes must rise, and " + bytes + " does not");
            int algorithm = (int) next("an algorithm's number", mostAlgorithms);
            int fanout = nextInt("a fan-out");
            int segmentBytes = nextInt("a segment size");
            boolean more = hasRequests && !words.isEmpty() && words.element().line == line;
            table.put(bytes, new Row(algorithm, fanout, segmentBytes, more ? nextInt("a number of requests") : 0));
        }
        return table;
    }

    private static List<Rule> rules(TunedCollective collective, NavigableMap<Long, Row> table) {
        List<Rule> rules = new ArrayList<>();
        table.forEach((bytes, row) -> {
            Long next = table.higherKey(bytes);
            if (row.algorithm != 0) {
                rules.add(new Rule(
                        collective.target(),
                        bytes,
                        next == null ? Long.MAX_VALUE : next - 1,
                        new TunedAlgorithm(collective, row.algorithm, row.fanout, row.segmentBytes, row.maxRequests)));
            }
        });
        return rules;
    }

    private int nextInt(String what) {
        return (int) next(what, Integer.MAX_VALUE);
    }

    private long next(String what, long most) {
        refuseIf(words.isEmpty(), "the file ends where " + what + " is due, so Open MPI would ignore all of it");
        Word word = words.remove();
        line = word.line;
        try {
            // As Open MPI's %li, with its hexadecimal and octal.
            long number = Long.decode(word.text);
            refuseIf(number < 0 || number > most, what + " must be from 0 to " + most + ", not " + number);
            return number;
        } catch (NumberFormatException e) {
            String shown =
                    word.text.substring(0, Math.min(40, word.text.length())).replaceAll("\\p{Cc}", "?");
            throw error(what + " must be a plain whole number, not '" + shown + "'; "
                    + (shown.matches("[a-z]+,.*")
                            ? "this looks like a file for NCCL or RCCL"
                            : "a comment starts with #"));
        }
    }

    private void refuseIf(boolean wrong, String cause) {
        if (wrong) {
            throw error(cause);
        }
    }

    private BenchException error(String cause) {
        return BenchException.badInput("line " + line + ": " + cause);
    }
}
