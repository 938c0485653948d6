package collbench.bench.experiment.sweep;

import collbench.bench.analysis.BusbwFloor;
import collbench.bench.engine.measure.Sampling;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.results.Placements;
import collbench.core.result.Method;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A checked sweep, the same on all ranks.
 *
 * @param cycles {@code -N}; 0 for ever
 * @param delayUs rccl-tests' {@code -q}: the pause after each out-of-place point
 * @param memoryReport {@code -M}
 * @param refines {@code --refine}
 * @param minAverageBusbwGbS {@code NCCL_TESTS_MIN_BW}
 * @param retestOf the start time of the run that this one measures again
 */
public record SweepOptions(
        Scope scope,
        SizeRange sizes,
        Method method,
        Sampling sampling,
        int cycles,
        int delayUs,
        Placements placements,
        boolean memoryReport,
        ChoiceLearning choiceLearning,
        boolean refines,
        List<BusbwFloor> floors,
        OptionalDouble minAverageBusbwGbS,
        Optional<String> retestOf,
        NodeCounts nodes) {
    /** When a point gets the library's choice: with {@code -A 0}, by default, and with {@code -A 1} or {@code --refine}. */
    public enum ChoiceLearning {
        NEVER,
        WHERE_SAFE,
        WHERE_POSSIBLE
    }
}
