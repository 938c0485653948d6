package collbench.core.gpu;

import collbench.core.backend.MemoryKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A GPU's memory, straight from the driver or, once {@link #keepFreed} is on, from what was freed before.
 *
 * <p>A GPU-aware MPI maps its peers' buffers, and keeps the mappings after their owners have freed them. That holds on to
 * the memory, and makes the driver refuse to map a new buffer at the same address. A buffer that is used again has
 * neither problem.
 */
final class GpuAllocator {
    record DeviceBlock(long address, long bytes, MemoryKind kind) {}

    private final Gpu gpu;
    private final List<DeviceBlock> kept = new ArrayList<>();
    private boolean keepsFreed;

    GpuAllocator(Gpu gpu) {
        this.gpu = gpu;
    }

    void keepFreed() {
        keepsFreed = true;
    }

    DeviceBlock allocate(long bytes, MemoryKind kind) {
        // A much larger block is left for the request that it was made for.
        Optional<DeviceBlock> fitting = kept.stream()
                .filter(block -> block.kind == kind && block.bytes >= bytes && block.bytes / 2 < bytes)
                .min(Comparator.comparingLong(DeviceBlock::bytes));
        if (fitting.isPresent()) {
            kept.remove(fitting.get());
            return fitting.get();
        }
        if (!kept.isEmpty() && gpu.freeBytes() < bytes + bytes / 8) {
            release();
        }
        return new DeviceBlock(gpu.allocate(bytes, kind), bytes, kind);
    }

    void free(DeviceBlock block) {
        kept.add(block);
        if (!keepsFreed) {
            release();
        }
    }

    long keptBytes() {
        return kept.stream().mapToLong(DeviceBlock::bytes).sum();
    }

    void release() {
        kept.forEach(block -> gpu.free(block.address, block.kind));
        kept.clear();
    }
}
