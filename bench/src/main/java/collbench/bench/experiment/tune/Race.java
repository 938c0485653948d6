package collbench.bench.experiment.tune;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Robust;
import collbench.bench.experiment.tune.Testbed.Default;
import collbench.core.backend.Tuner.Candidate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;

/** Times all candidates at one size in turn, so that they meet the same noise, and drops those that cannot win. */
final class Race {
    private static final int ROUNDS = 12;

    private Race() {}

    /** The median time of each, which is rough for one that was dropped. */
    static Map<Candidate, Double> run(Map<Candidate, DoubleSupplier> timers, Random random) {
        Map<Candidate, List<Double>> times = new LinkedHashMap<>();
        timers.keySet().forEach(candidate -> times.put(candidate, new ArrayList<>()));
        List<Candidate> running = new ArrayList<>(timers.keySet());
        for (int round = 1; round <= ROUNDS && (round == 1 || running.size() > 1); round++) {
            Collections.shuffle(running, random);
            running.forEach(candidate -> requireNonNull(times.get(candidate))
                    .add(requireNonNull(timers.get(candidate)).getAsDouble()));
            double limit = lead(round)
                    * times.values().stream().mapToDouble(Race::median).min().orElseThrow();
            // By its best batch, since noise only ever adds time.
            running.removeIf(candidate ->
                    candidate != Default.DEFAULT && Collections.min(requireNonNull(times.get(candidate))) > limit);
        }
        Map<Candidate, Double> medians = new LinkedHashMap<>();
        times.forEach((candidate, batches) -> medians.put(candidate, median(batches)));
        return medians;
    }

    /** How far behind the leader a candidate may be after so many rounds. */
    private static double lead(int round) {
        return round < 2 ? Double.POSITIVE_INFINITY : round < 4 ? 1.5 : round < 6 ? 1.2 : 1.08;
    }

    private static double median(List<Double> values) {
        return Robust.median(values.stream().mapToDouble(value -> value).toArray());
    }
}
