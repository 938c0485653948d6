package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** {@code ncclConfig_t} as version 2.30.0 has it. A later library reads it by the size and the version at its start. */
final class NcclConfig {
    // From nccl.h.
    private static final int NCCL_API_MAGIC = 0xcafebeef;
    private static final int NCCL_CONFIG_UNDEF_INT = Integer.MIN_VALUE;
    private static final int VERSION = 23_000;
    private static final long BYTES = 96;
    private static final long NET_NAME_OFFSET = 32;
    private static final long COMM_NAME_OFFSET = 48;
    private static final long MAX_P2P_PEERS_OFFSET = 88;

    private NcclConfig() {}

    /** The address of one with every other field left to the library. It lives as long as the process. */
    static long withMostPeers(int peers) {
        MemorySegment config = Arena.global().allocate(BYTES, Long.BYTES);
        for (long offset = 0; offset < BYTES; offset += Integer.BYTES) {
            config.set(JAVA_INT, offset, NCCL_CONFIG_UNDEF_INT);
        }
        config.set(JAVA_LONG, 0, BYTES);
        config.set(JAVA_INT, 8, NCCL_API_MAGIC);
        config.set(JAVA_INT, 12, VERSION);
        config.set(JAVA_LONG, NET_NAME_OFFSET, 0);
        config.set(JAVA_LONG, COMM_NAME_OFFSET, 0);
        config.set(JAVA_INT, MAX_P2P_PEERS_OFFSET, peers);
        return config.address();
    }
}
