package collbench.rocm;

import collbench.core.gpu.Gpu;
import collbench.core.gpu.GpuMemoryProvider;
import collbench.core.gpu.GpuRuntime;
import collbench.core.gpu.Once;
import java.util.Map;

/** AMD's runtime, on a node that has a GPU. HIP itself applies the variables that hide devices. */
record RocmRuntime(RocmInstallation installation, int deviceCount, HipCompiler compiler) implements GpuRuntime {
    private static final Once<RocmRuntime> INSTANCE = new Once<>(RocmRuntime::load);

    static RocmRuntime get() {
        return INSTANCE.get();
    }

    @Override
    public Gpu open(int index) {
        return new RocmGpu(this, index);
    }

    @Override
    public Map<String, String> libraries() {
        return installation.versions();
    }

    private static RocmRuntime load() {
        RocmInstallation installation = RocmInstallation.load();
        int deviceCount = Hip.deviceCount();
        if (deviceCount == 0) {
            throw GpuMemoryProvider.noDevice(
                    "no AMD GPU was found by HIP " + installation.versions().get("hip") + " ("
                            + installation.hip().name() + "), which needs access to /dev/kfd and /dev/dri",
                    "ROCR_VISIBLE_DEVICES",
                    "HIP_VISIBLE_DEVICES",
                    "CUDA_VISIBLE_DEVICES");
        }
        return new RocmRuntime(installation, deviceCount, new HipCompiler(installation));
    }
}
