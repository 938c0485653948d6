package collbench.bench.experiment.tune;

import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.Target;
import collbench.core.result.Tuning;
import java.util.List;
import java.util.Random;

/** The work on one target. */
interface Task {
    record Found(List<Rule> rules, List<Tuning.Size> sizes) {}

    Target target();

    /** In rising order. */
    List<Long> sizes();

    /** For the progress. No more duels than this can each make a rule. */
    int steps();

    Found run(Testbed testbed, Duel duel, Random random, Runnable stepDone);
}
