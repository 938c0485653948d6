package collbench.rocm;

import collbench.core.gpu.NcclBackend;
import java.util.List;

/** RCCL. */
public final class RocmBackend extends NcclBackend {
    public RocmBackend() {
        super(new Dialect(20, 0, false));
    }

    @Override
    public String label() {
        return "rccl";
    }

    @Override
    public List<String> memories() {
        return List.of(RocmMemoryProvider.LABEL);
    }

    @Override
    protected List<String> candidates() {
        return RocmRuntime.get().installation().candidates("librccl.so.1");
    }

    @Override
    protected void checkLoaded() {
        RocmRuntime.get().installation().refuseSecondRuntime();
    }
}
