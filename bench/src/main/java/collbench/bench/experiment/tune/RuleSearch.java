package collbench.bench.experiment.tune;

import static collbench.core.result.Tuning.MARGIN;
import static java.util.Objects.requireNonNull;

import collbench.bench.experiment.tune.Testbed.Default;
import collbench.core.backend.Tuner.Candidate;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.Target;
import collbench.core.result.Tuning;
import collbench.core.result.Tuning.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Finds one target's rules: a race at each size, a choice of few winners, and a duel for each of them. */
record RuleSearch(Target target, List<Candidate> candidates, List<Long> sizes) implements Task {
    /** The race, and the duel. */
    @Override
    public int steps() {
        return 2 * sizes.size();
    }

    @Override
    public Found run(Testbed testbed, Duel duel, Random random, Runnable stepDone) {
        testbed.connect(candidates);
        List<Map<Candidate, Double>> times = new ArrayList<>();
        for (long bytes : sizes) {
            times.add(Race.run(testbed.timers(candidates, bytes, false), random));
            stepDone.run();
        }
        times.forEach(race -> race.keySet().removeIf(candidate -> !testbed.isUsable(candidate)));
        List<Candidate> winners = winners(times);

        // New communicators, since one can be lucky in where its memory lies.
        testbed.connect(candidates.stream().filter(winners::contains).toList());
        List<Tuning.Size> measured = new ArrayList<>();
        for (int i = 0; i < sizes.size(); i++) {
            Optional<Tuning.Size> confirmed = winners.get(i) == Default.DEFAULT
                    ? Optional.empty()
                    : duel.run(testbed, target.label(), winners.get(i), sizes.get(i));
            measured.add(confirmed.orElse(unchanged(i, times)));
            stepDone.run();
        }
        List<Rule> rules = rules(winners, measured, testbed, duel);

        rules.removeIf(rule -> !testbed.isUsable(rule.candidate()));
        for (int i = 0; i < sizes.size(); i++) {
            if (!testbed.isUsable(winners.get(i))) {
                measured.set(i, unchanged(i, times));
            }
        }
        return new Found(rules, measured);
    }

    private Tuning.Size unchanged(int index, List<Map<Candidate, Double>> times) {
        double defaultUs = requireNonNull(times.get(index).get(Default.DEFAULT));
        return new Tuning.Size(target.label(), sizes.get(index), defaultUs, Outcome.NO_GAIN, null, null);
    }

    /** Of the candidates that are as good as the best, each size gets the one that stays so for the most sizes. */
    private static List<Candidate> winners(List<Map<Candidate, Double>> times) {
        List<Candidate> winners = new ArrayList<>();
        while (winners.size() < times.size()) {
            List<Map<Candidate, Double>> rest = times.subList(winners.size(), times.size());
            Candidate winner = rest.getFirst().keySet().stream()
                    .filter(candidate -> isGood(candidate, rest.getFirst()))
                    .max(Comparator.<Candidate>comparingInt(candidate -> reach(candidate, rest))
                            .thenComparingDouble(candidate -> -rest.subList(0, reach(candidate, rest)).stream()
                                    .mapToDouble(race -> Math.log(requireNonNull(race.get(candidate))))
                                    .sum()))
                    .orElse(Default.DEFAULT);
            winners.addAll(Collections.nCopies(Math.max(1, reach(winner, rest)), winner));
        }
        return winners;
    }

    private static int reach(Candidate candidate, List<Map<Candidate, Double>> times) {
        return (int) times.stream().takeWhile(race -> isGood(candidate, race)).count();
    }

    private static boolean isGood(Candidate candidate, Map<Candidate, Double> race) {
        double timeUs = requireNonNull(race.get(candidate));
        return timeUs <= MARGIN * Collections.min(race.values())
                && timeUs * MARGIN < requireNonNull(race.get(Default.DEFAULT));
    }

    /** A rule spans neighbours that one candidate has won, and never reaches beyond the sizes that were measured. */
    private List<Rule> rules(List<Candidate> winners, List<Tuning.Size> measured, Testbed testbed, Duel duel) {
        List<Rule> rules = new ArrayList<>();
        for (int first = 0, next = 1; first < sizes.size(); first = next++) {
            Candidate winner = winners.get(first);
            if (wins(measured.get(first))) {
                LongPredicate winsAt = bytes -> duel.run(testbed, target.label(), winner, bytes)
                        .filter(RuleSearch::wins)
                        .isPresent();
                long toBytes = sizes.get(first);
                // Programs send the sizes in between too. The rule takes those if it wins among them and at their end.
                while (next < sizes.size()
                        && doublings(toBytes, sizes.get(next)).allMatch(winsAt)) {
                    if (winners.get(next).equals(winner) && wins(measured.get(next))) {
                        toBytes = sizes.get(next++);
                        continue;
                    }
                    long farBytes = sizes.get(next) - testbed.stepBytes();
                    if (farBytes > toBytes && winsAt.test(farBytes)) {
                        toBytes = sizes.get(next) - 1;
                    }
                    break;
                }
                rules.add(new Rule(target, sizes.get(first), toBytes, winner));
            }
        }
        return rules;
    }

    /** Those that lie well between two sizes, as they do with a large {@code -f}. */
    private static LongStream doublings(long fromBytes, long toBytes) {
        return LongStream.iterate(2 * fromBytes, bytes -> 3 * bytes <= 2 * toBytes, bytes -> 2 * bytes);
    }

    private static boolean wins(Tuning.Size size) {
        return size.outcome() == Outcome.FASTER;
    }
}
