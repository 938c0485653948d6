package collbench.cuda;

import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDriverGetVersion;
import static jcuda.driver.JCudaDriver.cuInit;

import collbench.core.BenchException;
import collbench.core.gpu.Gpu;
import collbench.core.gpu.GpuMemoryProvider;
import collbench.core.gpu.GpuRuntime;
import collbench.core.gpu.Once;
import collbench.core.gpu.SharedLibrary;
import collbench.core.host.Unpacking;
import java.util.List;
import java.util.Map;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** NVIDIA's driver, through JCuda. Nothing of the CUDA toolkit is needed. */
final class CudaRuntime implements GpuRuntime {
    private static final String NO_GPU = "no NVIDIA GPU was found";

    private static final Once<CudaRuntime> INSTANCE = new Once<>(CudaRuntime::new);

    private final SharedLibrary driver;
    private final int version;
    private final int deviceCount;

    private CudaRuntime() {
        // Most nodes without a GPU end here, before JCuda has cost any time.
        driver = SharedLibrary.open(NO_GPU + ", since there is no driver", List.of("libcuda.so.1"));
        loadJCuda();
        int result = cuInit(0);
        int[] answer = {0};
        if (result != CUresult.CUDA_SUCCESS
                || (result = cuDeviceGetCount(answer)) != CUresult.CUDA_SUCCESS
                || answer[0] == 0) {
            throw GpuMemoryProvider.noDevice(NO_GPU + ": the driver answers " + nameOf(result), "CUDA_VISIBLE_DEVICES");
        }
        deviceCount = answer[0];
        check("cuDriverGetVersion", cuDriverGetVersion(answer));
        version = answer[0];
    }

    static CudaRuntime get() {
        return INSTANCE.get();
    }

    @Override
    public int deviceCount() {
        return deviceCount;
    }

    @Override
    public Gpu open(int index) {
        return new CudaGpu(this, index);
    }

    @Override
    public Map<String, String> libraries() {
        return Map.of("cuda", format(version), "cuda_path", driver.path().toString());
    }

    /** JCuda binds the driver's functions when they are first called, and a missing one would end the process. */
    void require(int leastVersion, String what) {
        if (version < leastVersion) {
            throw BenchException.badEnvironment(what + " needs a driver for CUDA " + format(leastVersion)
                    + " or later, and this one is for " + format(version));
        }
    }

    static void check(String call, int result) {
        if (result != CUresult.CUDA_SUCCESS) {
            throw BenchException.badEnvironment("CUDA failed in " + call + ": " + nameOf(result));
        }
    }

    private static String nameOf(int result) {
        return CUresult.stringFor(result) + " (" + result + ")";
    }

    private static String format(int version) {
        return version / 1000 + "." + version % 1000 / 10;
    }

    /**
     * JCuda unpacks its library under a fixed name in the temporary folder, and loads whatever it finds there: another
     * rank's half-written copy, or another user's file. So it is shown a folder of this process's own.
     */
    private static void loadJCuda() {
        String shared = System.getProperty("java.io.tmpdir");
        Unpacking.inPrivateFolder("JCuda", folder -> {
            System.setProperty("java.io.tmpdir", folder.toString());
            try {
                JCudaDriver.setExceptionsEnabled(false);
            } finally {
                System.setProperty("java.io.tmpdir", shared);
            }
        });
    }
}
