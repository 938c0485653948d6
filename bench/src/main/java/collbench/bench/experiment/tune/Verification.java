package collbench.bench.experiment.tune;

import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.Target;
import collbench.core.result.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Measures a target's existing rules against the default. Each size lies in one of the rules. */
record Verification(Target target, List<Rule> rules, List<Long> sizes) implements Task {
    static boolean covers(Rule rule, long bytes) {
        return rule.fromBytes() <= bytes && bytes <= rule.toBytes();
    }

    @Override
    public int steps() {
        return sizes.size();
    }

    @Override
    public Found run(Testbed testbed, Duel duel, Random random, Runnable stepDone) {
        List<Tuning.Size> measured = new ArrayList<>();
        for (Rule rule : rules) {
            testbed.connect(List.of(rule.candidate()));
            for (long bytes : sizes) {
                if (covers(rule, bytes)) {
                    duel.run(testbed, target.label(), rule.candidate(), bytes).ifPresent(measured::add);
                    stepDone.run();
                }
            }
        }
        return new Found(rules, measured);
    }
}
