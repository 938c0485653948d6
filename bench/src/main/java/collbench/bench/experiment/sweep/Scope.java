package collbench.bench.experiment.sweep;

import collbench.core.algorithm.Algorithm;
import collbench.core.collective.Collective;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.util.OptionalInt;

/**
 * What a sweep covers, besides sizes.
 *
 * @param root empty for each rank in turn
 */
public record Scope(
        Choice<Collective> collectives,
        Choice<Algorithm> algorithms,
        Choice<DataType> types,
        Choice<ReduceOp> ops,
        OptionalInt root) {}
