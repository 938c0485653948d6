package collbench.bench.experiment.tune;

import static java.util.Objects.requireNonNull;

import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Finding;
import collbench.core.result.Tuning;
import collbench.core.result.Tuning.Outcome;
import java.util.ArrayList;
import java.util.List;

/** What keeps a verified file from passing. */
final class Harm {
    private Harm() {}

    /** @param hasRules whether the file changes anything, for any job */
    static List<Finding> findings(List<Tuning.Size> sizes, boolean hasRules) {
        List<Finding> findings = new ArrayList<>();
        if (hasRules && sizes.isEmpty()) {
            findings.add(new Finding(
                    Finding.Kind.NOT_JUDGED,
                    "none of the file's rules was measured; start the ranks and hosts that it was made for"));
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
