package collbench.core.host;

import collbench.core.backend.BackendOptions;
import collbench.core.backend.Memory;
import collbench.core.backend.MemoryProvider;
import java.util.Optional;

/** Ordinary memory, which every node has. */
public final class HostMemoryProvider implements MemoryProvider {
    @Override
    public String label() {
        return HOST;
    }

    @Override
    public Optional<String> unavailable() {
        return Optional.empty();
    }

    @Override
    public Memory open(int localRank, BackendOptions options) {
        return new HostMemory();
    }
}
