package collbench.bench.engine.measure;

import collbench.core.collective.Workload;
import java.util.List;

/** One workload at several sizes; its count is still to be set. */
public record SizeSeries(Workload work, List<Long> sizes) {
    public SizeSeries {
        sizes = work.collective().hasSize() ? sizes : List.of(0L);
    }

    public Workload at(long bytes) {
        return work.withCount(work.collective().count(bytes / work.type().bytes(), work.type(), work.ranks()));
    }

    public List<Workload> all() {
        return sizes.stream().map(this::at).toList();
    }
}
