package collbench.bench.experiment.tune;

import collbench.core.backend.Tuner.Candidate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** A library whose true times are known, on a machine with a chosen kind of noise. */
final class SimulatedTestbed implements Testbed {
    record Algorithm(String label) implements Candidate {}

    interface TrueTime {
        double us(String candidate, long bytes);
    }

    enum Noise {
        QUIET,
        /** Batches scatter by 20%. */
        WIDE,
        /** One batch in five is held up, by up to ten times its length. */
        SPIKES,
        /** The machine changes between two speeds, and keeps one for some ten batches. */
        PHASES
    }

    final Map<String, Integer> batches = new HashMap<>();
    BiPredicate<String, Long> failsAt = (_, _) -> false;

    private final TrueTime truth;
    private final Noise noise;
    private final SplittableRandom random;
    private final Map<Candidate, Boolean> failed = new HashMap<>();
    private boolean slowPhase;

    SimulatedTestbed(TrueTime truth, Noise noise, long seed) {
        this.truth = truth;
        this.noise = noise;
        this.random = new SplittableRandom(seed);
    }

    @Override
    public long stepBytes() {
        return 4;
    }

    @Override
    public void connect(List<Candidate> candidates) {}

    @Override
    public Map<Candidate, DoubleSupplier> timers(List<Candidate> candidates, long bytes, boolean thorough) {
        candidates.forEach(one -> failed.merge(one, failsAt.test(one.label(), bytes), Boolean::logicalOr));
        Map<Candidate, DoubleSupplier> timers = new LinkedHashMap<>();
        Stream.concat(Stream.of(Default.DEFAULT), candidates.stream())
                .filter(this::isUsable)
                .forEach(one -> timers.put(one, () -> {
                    batches.merge(one.label(), 1, Integer::sum);
                    return truth.us(one.label(), bytes) * disturbance();
                }));
        return timers;
    }

    @Override
    public boolean isUsable(Candidate candidate) {
        return !failed.getOrDefault(candidate, false);
    }

    private double disturbance() {
        double scatter = Math.exp(random.nextGaussian() * (noise == Noise.WIDE ? 0.2 : 0.02));
        slowPhase ^= random.nextInt(10) == 0;
        return scatter
                * switch (noise) {
                    case QUIET, WIDE -> 1;
                    case SPIKES -> random.nextInt(5) == 0 ? random.nextDouble(1, 11) : 1;
                    case PHASES -> slowPhase ? 2 : 1;
                };
    }
}
