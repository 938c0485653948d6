package collbench.bench.experiment.tune;

import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.Spelling;
import collbench.core.backend.Tuner;
import collbench.core.backend.Tuner.Candidate;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.RulesFile;
import collbench.core.backend.Tuner.Target;
import collbench.core.backend.UnsupportedCall;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.collective.Workload;
import collbench.core.result.Skip;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which candidates are to be timed at which sizes, and what is left out. It comes out the same on every worker. */
final class TunePlan {
    private static final String EXCLUDED = "left out by --exclude";

    private final TuneOptions options;
    private final Tuner tuner;
    private final int ranks;
    private final List<Long> sizes;
    private final Function<Workload, Optional<String>> refusal;
    private final List<Skip> skipped = new ArrayList<>();

    /** @param refusal why the library cannot do a call at all */
    TunePlan(
            TuneOptions options,
            Tuner tuner,
            int ranks,
            List<Long> sizes,
            Function<Workload, Optional<String>> refusal) {
        this.options = options;
        this.tuner = tuner;
        this.ranks = ranks;
        this.sizes = sizes;
        this.refusal = refusal;
    }

    List<Skip> skipped() {
        return skipped;
    }

    List<Task> searches() {
        checkExclusions(List.of());
        List<Task> tasks = new ArrayList<>();
        for (Target target : targets()) {
            List<Long> fitting = fitting(target, sizes.stream());
            if (fitting.isEmpty()) {
                skipped.add(new Skip(target.label(), "no size from -b to -e holds a float for each block"));
            } else {
                List<Candidate> candidates = tuner.candidates(target).stream()
                        .filter(candidate -> admits(target, candidate))
                        .toList();
                if (candidates.isEmpty()) {
                    skipped.add(new Skip(target.label(), "every candidate is left out"));
                } else {
                    tasks.add(new RuleSearch(target, candidates, fitting));
                }
            }
        }
        if (tasks.isEmpty()) {
            throw BenchException.badInput("there is nothing to tune: "
                    + skipped.getLast().what() + ": " + skipped.getLast().reason());
        }
        return tasks;
    }

    List<Task> verifications(RulesFile file) {
        checkExclusions(file.rules());
        file.others().forEach(rules -> skipped.add(new Skip("the rules for " + rules, "this job cannot measure them")));
        List<Task> tasks = new ArrayList<>();
        for (Target target : file.rules().stream().map(Rule::target).distinct().toList()) {
            if (!options.collectives().values().contains(target.collective())) {
                skipped.add(new Skip("the rules for " + target.label(), "they were not asked for"));
                continue;
            }
            List<Rule> rules = new ArrayList<>();
            List<Long> all = new ArrayList<>();
            for (Rule rule : file.rules()) {
                if (rule.target().equals(target) && admits(target, rule.candidate())) {
                    List<Long> within = sizesIn(rule);
                    if (within.isEmpty()) {
                        skipped.add(new Skip(
                                "the rule for " + target.label() + " from " + rule.fromBytes() + " bytes",
                                "it has no size from -b to -e"));
                    } else {
                        rules.add(rule);
                        all.addAll(within);
                    }
                }
            }
            if (!rules.isEmpty()) {
                tasks.add(new Verification(target, rules, all.stream().sorted().toList()));
            }
        }
        return tasks;
    }

    /** With the rule's own start, so that one which lies between two of the sizes is measured too. */
    private List<Long> sizesIn(Rule rule) {
        long stepBytes = LibraryTestbed.unit(rule.target(), ranks).bytes();
        long startBytes = Math.ceilDiv(rule.fromBytes(), stepBytes) * stepBytes;
        Stream<Long> start =
                Stream.of(startBytes).filter(bytes -> bytes > sizes.getFirst() - stepBytes && bytes <= sizes.getLast());
        return fitting(rule.target(), Stream.concat(start, sizes.stream())).stream()
                .filter(bytes -> Verification.covers(rule, bytes))
                .toList();
    }

    private List<Target> targets() {
        List<Target> targets = new ArrayList<>();
        for (Collective collective : options.collectives().values()) {
            try {
                targets.addAll(tuner.targets(collective));
            } catch (UnsupportedCall e) {
                if (options.collectives().named()) {
                    throw BenchException.badInput("cannot tune " + collective.label() + ": " + e.getMessage());
                }
                skipped.add(new Skip(collective.label(), e.getMessage()));
            }
        }
        return targets;
    }

    /** Each rounded down to whole elements for every rank. */
    private List<Long> fitting(Target target, Stream<Long> wanted) {
        Workload unit = LibraryTestbed.unit(target, ranks);
        List<Long> fitting = new ArrayList<>();
        for (long count :
                wanted.map(bytes -> bytes / unit.bytes()).distinct().sorted().toList()) {
            Workload work = unit.withCount(count);
            Optional<String> reason = refusal.apply(work);
            if (reason.isPresent()) {
                skipped.add(new Skip(target.label() + " at " + Words.span(List.of(work.bytes())), reason.get()));
            } else if (count > 0) {
                fitting.add(work.bytes());
            }
        }
        return fitting;
    }

    private boolean admits(Target target, Candidate candidate) {
        Optional<String> reason = Optional.empty();
        if (options.excluded().stream().anyMatch(word -> matches(word, target, candidate))) {
            reason = Optional.of(EXCLUDED);
        } else if (candidate.commutativeOnly() && !options.commutative() && !options.verify()) {
            reason = Optional.of("wrong for a program's own non-commutative operation; --commutative allows it");
        }
        reason.ifPresent(text -> skipped.add(new Skip(target.label() + ":" + candidate.label(), text)));
        return reason.isEmpty();
    }

    /** A misspelt name would leave in the very candidate that hangs. */
    private void checkExclusions(List<Rule> rules) {
        List<Rule> known = new ArrayList<>(rules);
        for (Collective collective : Collectives.ALL) {
            try {
                for (Target target : tuner.targets(collective)) {
                    tuner.candidates(target).forEach(candidate -> known.add(new Rule(target, 0, 0, candidate)));
                }
            } catch (UnsupportedCall none) {
                // It has no candidates to leave out.
            }
        }
        for (String word : options.excluded()) {
            if (known.stream().noneMatch(rule -> matches(word, rule.target(), rule.candidate()))) {
                List<String> names = known.stream()
                        .map(rule -> (word.contains(":") ? rule.target().label() + ":" : "")
                                + rule.candidate().label())
                        .distinct()
                        .toList();
                throw BenchException.badInput("--exclude '" + word + "' names no candidate of " + tuner.library()
                        + "; write it as " + Words.some(names, 3, ", ") + Spelling.hint(word, names));
            }
        }
    }

    /** A word may be any whole parts of the label: {@code pipeline}, {@code 64K} or {@code pipeline/64K}. */
    private static boolean matches(String word, Target target, Candidate candidate) {
        String prefix = target.label() + ":";
        String parts = word.startsWith(prefix) ? word.substring(prefix.length()) : word;
        return ("/" + candidate.label() + "/").contains("/" + parts + "/");
    }
}
