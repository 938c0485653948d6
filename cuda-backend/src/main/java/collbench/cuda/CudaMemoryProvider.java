package collbench.cuda;

import collbench.core.gpu.GpuMemoryProvider;
import collbench.core.gpu.GpuRuntime;

/** The memory of NVIDIA's GPUs. */
public final class CudaMemoryProvider extends GpuMemoryProvider {
    static final String LABEL = "cuda";

    @Override
    public String label() {
        return LABEL;
    }

    @Override
    protected GpuRuntime runtime() {
        return CudaRuntime.get();
    }
}
