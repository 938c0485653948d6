package collbench.bench.experiment.tune;

import static collbench.core.result.Tuning.MARGIN;
import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Robust;
import collbench.bench.experiment.tune.Testbed.Default;
import collbench.core.backend.Tuner.Candidate;
import collbench.core.result.Tuning;
import collbench.core.result.Tuning.Gain;
import collbench.core.result.Tuning.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;

/**
 * One candidate against the default, on batches that had no part in choosing it. The two of a pair run in random order,
 * so the sign test holds whatever the noise is like.
 */
final class Duel {
    /** A rule that may cost this much has not been shown to be harmless. */
    static final double HARMFUL = 0.8;

    /** The chance that noise alone makes any difference of a whole run count, even with no margin. */
    private static final double RISK = 0.02;

    /** The pairs after which the figures are looked at. */
    private static final List<Integer> LOOKS = List.of(20, 40, 80);

    private final double riskPerLook;
    private final boolean seeksLosses;
    private final Random random;

    /**
     * @param duels the most that the run may have
     * @param seeksLosses whether a candidate that is behind is measured on, until it is known to be slower
     */
    Duel(long duels, boolean seeksLosses, Random random) {
        this.riskPerLook = RISK / Math.max(1, duels) / LOOKS.size();
        this.seeksLosses = seeksLosses;
        this.random = random;
    }

    /** Empty if the candidate turns out to be unusable. */
    Optional<Tuning.Size> run(Testbed testbed, String collective, Candidate candidate, long bytes) {
        Map<Candidate, DoubleSupplier> timers = testbed.timers(List.of(candidate), bytes, true);
        DoubleSupplier challenger = timers.get(candidate);
        if (challenger == null) {
            return Optional.empty();
        }
        DoubleSupplier[] sides = {requireNonNull(timers.get(Default.DEFAULT)), challenger};
        double[][] timesUs = new double[2][LOOKS.getLast()];
        for (int pairs = 1; ; pairs++) {
            int first = random.nextInt(2);
            timesUs[first][pairs - 1] = sides[first].getAsDouble();
            timesUs[1 - first][pairs - 1] = sides[1 - first].getAsDouble();
            if (LOOKS.contains(pairs)) {
                double[] defaultUs = Arrays.copyOf(timesUs[0], pairs);
                Gain gain = gain(defaultUs, Arrays.copyOf(timesUs[1], pairs));
                Outcome outcome = outcome(gain);
                if (outcome != Outcome.UNSURE || pairs == LOOKS.getLast()) {
                    return Optional.of(new Tuning.Size(
                            collective, bytes, Robust.median(defaultUs), outcome, candidate.label(), gain));
                }
            }
        }
    }

    private Outcome outcome(Gain gain) {
        if (gain.low() > MARGIN) {
            return Outcome.FASTER;
        }
        if (gain.high() < 1 / MARGIN) {
            return Outcome.SLOWER;
        }
        boolean mayLose = gain.speedup() < 1 / MARGIN || gain.low() < HARMFUL;
        return gain.speedup() > MARGIN || (seeksLosses && mayLose) ? Outcome.UNSURE : Outcome.NO_GAIN;
    }

    private Gain gain(double[] defaultUs, double[] candidateUs) {
        double[] ratios = new double[defaultUs.length];
        Arrays.setAll(ratios, i -> defaultUs[i] / candidateUs[i]);
        Arrays.sort(ratios);
        int spare = outliers(ratios.length);
        return new Gain(
                Robust.median(candidateUs), Robust.median(ratios), ratios[spare], ratios[ratios.length - 1 - spare]);
    }

    /** The most ratios that may be passed over at an end, with the true median still inside at the risk that is allowed. */
    private int outliers(int pairs) {
        double chance = Math.pow(0.5, pairs);
        double sum = chance;
        for (int spare = 0; ; spare++) {
            chance *= (double) (pairs - spare) / (spare + 1);
            sum += chance;
            if (sum > riskPerLook) {
                return spare;
            }
        }
    }
}
