package collbench.cuda;

import collbench.core.backend.MemoryKind;
import collbench.core.gpu.GpuMemoryProvider;
import collbench.core.gpu.GpuRuntime;
import java.util.Set;

/** The memory of NVIDIA's GPUs. */
public final class CudaMemoryProvider extends GpuMemoryProvider {
    static final String LABEL = "cuda";

    @Override
    public String label() {
        return LABEL;
    }

    @Override
    public Set<MemoryKind> kinds() {
        return Set.of(MemoryKind.COARSE);
    }

    @Override
    protected GpuRuntime runtime() {
        return CudaRuntime.get();
    }
}
