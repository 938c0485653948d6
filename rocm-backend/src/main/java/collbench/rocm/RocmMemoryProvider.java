package collbench.rocm;

import collbench.core.backend.MemoryKind;
import collbench.core.gpu.GpuMemoryProvider;
import collbench.core.gpu.GpuRuntime;
import java.util.Set;

/** The memory of AMD's GPUs. */
public final class RocmMemoryProvider extends GpuMemoryProvider {
    static final String LABEL = "rocm";

    @Override
    public String label() {
        return LABEL;
    }

    @Override
    public Set<MemoryKind> kinds() {
        return Set.of(MemoryKind.values());
    }

    @Override
    protected GpuRuntime runtime() {
        return RocmRuntime.get();
    }
}
