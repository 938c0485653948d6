package collbench.bench.experiment.tune;

import collbench.core.host.Libc;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * glibc keeps a freed block or gives it back to the kernel, by thresholds that move with what the program has freed
 * before. So an algorithm's scratch memory is free of cost in one program, and in another it is fresh pages in each call.
 */
final class Malloc {
    /** Two buffers of this size reach the 128 KiB from which glibc may give memory back. */
    static final long RETURNED_BYTES = 64 << 10;

    private static final List<String> THRESHOLDS = List.of("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_");
    private static final int M_TRIM_THRESHOLD = -1;
    private static final int M_MMAP_THRESHOLD = -3;

    private Malloc() {}

    /** The user's own thresholds. With one of them, neither moves, and every program is like this one. */
    static Map<String, String> fixedThresholds() {
        Map<String, String> fixed = new TreeMap<>(System.getenv());
        fixed.keySet().retainAll(THRESHOLDS);
        return fixed;
    }

    /** Blocks up to 32 MiB, which is the most that glibc ever keeps. */
    static void keepFreedMemory() {
        Libc.call("mallopt", M_MMAP_THRESHOLD, 32 << 20);
        Libc.call("mallopt", M_TRIM_THRESHOLD, 1 << 30);
    }

    /**
     * Now, and in each {@code free} until {@link #keepFreedMemory}. It takes both calls: the threshold reaches only the top
     * of a thread's heap, and the trimming only the blocks below that.
     */
    static void returnFreedMemory() {
        Libc.call("mallopt", M_TRIM_THRESHOLD, 2 * RETURNED_BYTES);
        Libc.call("malloc_trim", 0);
    }
}
