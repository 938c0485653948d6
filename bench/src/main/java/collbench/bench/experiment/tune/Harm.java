package collbench.bench.experiment.tune;

import static java.util.Objects.requireNonNull;

import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.backend.Tuner.Rule;
import collbench.core.result.Finding;
import collbench.core.result.Tuning;
import collbench.core.result.Tuning.Outcome;
import java.util.ArrayList;
import java.util.List;

/** What keeps a verified file from passing. */
final class Harm {
    private Harm() {}

    /** The rules that combine the ranks' data out of order. Our own sums cannot show that. */
    static List<Finding> ofOrder(List<Rule> rules) {
        return rules.stream()
                .filter(rule -> rule.candidate().commutativeOnly())
                .map(rule -> new Finding(
                        Finding.Kind.FAULT,
                        rule.target().label() + " by " + rule.candidate().label() + " gives wrong results for a"
                                + " program's own non-commutative operation; if yours have none, add --commutative"))
                .distinct()
                .toList();
    }

    /** @param hasRules whether the file changes anything, for any job */
    static List<Finding> findings(List<Tuning.Size> sizes, boolean hasRules) {
        List<Finding> findings = new ArrayList<>();
        if (hasRules && sizes.isEmpty()) {
            findings.add(new Finding(
                    Finding.Kind.NOT_JUDGED,
                    "none of the file's rules was measured; each is listed as skipped, with the reason"));
        }
        for (Tuning.Size size : sizes) {
            Tuning.Gain gain = requireNonNull(size.gain());
            String what = size.collective() + " by " + size.candidate() + " at " + Sizes.format(size.bytes());
            if (size.outcome() == Outcome.SLOWER) {
                findings.add(new Finding(
                        Finding.Kind.SLOW, what + " is " + Words.change(1 / gain.speedup()) + " than the default"));
            } else if (gain.low() < Duel.HARMFUL) {
                findings.add(new Finding(
                        Finding.Kind.NOT_JUDGED,
                        what + " is too noisy to judge, and may be up to " + Words.change(1 / gain.low())
                                + " than the default"));
            }
        }
        return findings;
    }
}
