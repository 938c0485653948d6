package collbench.bench.experiment.soak;

import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.sweep.Scope;
import java.time.Duration;
import java.util.Optional;

/**
 * A checked soak, the same on all ranks.
 *
 * @param sizes empty for one large size that suits the memory
 */
public record SoakOptions(Scope scope, Optional<SizeRange> sizes, Duration duration, Duration maxStall) {
    /** Collectives times sizes. Each has histograms in memory, and a share of the time line. */
    public static final int MOST_POINTS = 400;
}
