package collbench.cuda;

import collbench.core.gpu.NcclBackend;
import java.util.ArrayList;
import java.util.List;

/** NCCL. */
public final class CudaBackend extends NcclBackend {
    private static final String SONAME = "libnccl.so.2";

    public CudaBackend() {
        super(new Dialect(24, 90, true));
    }

    @Override
    public String label() {
        return "nccl";
    }

    @Override
    public List<String> memories() {
        return List.of(CudaMemoryProvider.LABEL);
    }

    /** The loader's choice comes first, since it is what every other program on the node gets. */
    @Override
    protected List<String> candidates() {
        CudaRuntime.get();
        List<String> candidates = new ArrayList<>(List.of(SONAME));
        String home = System.getenv("NCCL_HOME");
        if (home != null) {
            candidates.add(home + "/lib/" + SONAME);
        }
        candidates.add(System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda") + "/lib64/" + SONAME);
        return candidates;
    }
}
