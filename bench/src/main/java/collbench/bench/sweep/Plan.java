package collbench.bench.sweep;

import collbench.bench.analysis.BusbwFloor;
import collbench.bench.output.NcclTable;
import collbench.core.result.Method;
import java.util.List;
import java.util.OptionalDouble;

/**
 * A checked sweep, the same on all ranks.
 *
 * @param cycles {@code -N}; 0 for ever
 * @param delayUs rccl-tests' {@code -q}: the pause after each out-of-place point
 * @param minAverageBusbwGbS {@code NCCL_TESTS_MIN_BW}
 */
public record Plan(
        Scope scope,
        SizeRange sizes,
        Method method,
        Sampling sampling,
        int cycles,
        int delayUs,
        NcclTable.Columns columns,
        boolean memoryReport,
        List<BusbwFloor> floors,
        OptionalDouble minAverageBusbwGbS) {}
