package collbench.core.gpu;

import static collbench.core.gpu.NcclTunerPlugin.ANY;

import collbench.core.backend.Tuner;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.RulesFile;
import collbench.core.backend.Tuner.Target;
import collbench.core.collective.Collectives;
import collbench.core.gpu.NcclTunerPlugin.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tuner CSV, for a job of so many ranks and nodes. The plugin itself parses it, so the two cannot disagree. */
record NcclRulesFile(int ranks, int nodes) {
    /** @param channels {@code ANY} leaves them to the library. RCCL's own reader would warn of 0 at each call. */
    record Candidate(String algorithm, String protocol, long channels) implements Tuner.Candidate {
        @Override
        public String label() {
            return algorithm + "/" + protocol + (channels == ANY ? "" : "/" + channels);
        }
    }

    String write(List<String> heading, List<Rule> rules) {
        Stream<String> comments = Stream.concat(
                heading.stream().flatMap(String::lines),
                Stream.of("collective,minBytes,maxBytes,algorithm,protocol,channels,nNodes,nRanks"));
        return Stream.concat(comments.map(line -> "# " + line), rules.stream().map(this::line))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private String line(Rule rule) {
        Candidate candidate = (Candidate) rule.candidate();
        return Stream.of(
                        rule.target().label().replace("_", ""),
                        rule.fromBytes(),
                        rule.toBytes(),
                        candidate.algorithm,
                        candidate.protocol,
                        candidate.channels,
                        nodes,
                        ranks)
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }

    RulesFile read(List<Line> lines) {
        List<Rule> rules = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (Line line : lines) {
            String collective = NcclChoices.COLLECTIVES.get(line.collective());
            String conditions = unless(line.ranks(), ranks, " on " + line.ranks() + " ranks")
                    + unless(line.nodes(), nodes, " with nNodes " + line.nodes())
                    + unless(line.pipeOps(), 1, " with numPipeOps " + line.pipeOps())
                    + unless(line.registered(), 0, " on registered buffers");
            if (conditions.isEmpty()) {
                addWhereFree(line, new Target(collective, Collectives.named(collective)), rules);
            } else {
                others.add(collective + conditions);
            }
        }
        rules.sort(Comparator.comparing((Rule rule) -> rule.target().label()).thenComparingLong(Rule::fromBytes));
        return new RulesFile(rules, others.stream().distinct().toList());
    }

    private static String unless(long wanted, int actual, String words) {
        return wanted == ANY || wanted == actual ? "" : words;
    }

    /** The first match wins, so a line holds only for the sizes that no earlier one has taken. */
    private static void addWhereFree(Line line, Target target, List<Rule> rules) {
        Candidate candidate = new Candidate(
                NcclChoices.ALGORITHMS.get(line.algorithm()).toLowerCase(Locale.ROOT),
                NcclChoices.PROTOCOLS.get(line.protocol()).toLowerCase(Locale.ROOT),
                line.channels() > 0 ? line.channels() : ANY);
        long from = Math.max(0, line.minBytes());
        long to = line.maxBytes() == ANY ? Long.MAX_VALUE : line.maxBytes();
        for (Rule taken : rules.stream()
                .filter(rule -> rule.target().equals(target))
                .sorted(Comparator.comparingLong(Rule::fromBytes))
                .toList()) {
            if (from < taken.fromBytes()) {
                rules.add(new Rule(target, from, Math.min(to, taken.fromBytes() - 1), candidate));
            }
            if (to <= taken.toBytes()) {
                return;
            }
            from = Math.max(from, taken.toBytes() + 1);
        }
        rules.add(new Rule(target, from, to, candidate));
    }
}
