package collbench.core.backend;

import collbench.core.Named;
import java.util.Locale;

/** Where a GPU's buffers lie and how they are cached: the memory types of rccl-tests' {@code -Y}. */
public enum MemoryKind implements Named {
    /** Ordinary device memory. */
    COARSE,
    /** Device memory that stays coherent with the host and other devices while a kernel runs. */
    FINE,
    /** Pinned host memory. */
    HOST,
    MANAGED;

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
