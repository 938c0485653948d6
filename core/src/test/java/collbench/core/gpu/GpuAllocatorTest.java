package collbench.core.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.backend.MemoryKind;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GpuAllocatorTest {
    private final Map<Long, Long> live = new HashMap<>();
    private long nextAddress = 1;

    /** A device of 1,000 bytes. */
    private final GpuAllocator allocator = new GpuAllocator((Gpu) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Gpu.class},
            (_, method, arguments) -> switch (method.getName()) {
                case "allocate" -> {
                    live.put(nextAddress, (Long) arguments[0]);
                    yield nextAddress++;
                }
                case "free" -> live.remove((Long) arguments[0]);
                default ->
                    1000 - live.values().stream().mapToLong(Long::longValue).sum();
            }));

    @Test
    void freesAtOnceUnlessToldToKeep() {
        allocator.free(allocate(100));

        assertThat(live).isEmpty();
    }

    @Test
    void aKeptBlockServesItsLikeAndNothingMuchSmaller() {
        allocator.keepFreed();
        GpuAllocator.DeviceBlock first = allocate(100);
        allocator.free(first);

        assertThat(allocate(16)).isNotEqualTo(first);
        assertThat(allocate(100)).isEqualTo(first);
        assertThat(allocate(100)).isNotEqualTo(first);
    }

    @Test
    void keptBlocksMakeWayWhenMemoryRunsOut() {
        allocator.keepFreed();
        allocator.free(allocate(400));

        allocate(700);

        assertThat(live.values()).containsExactly(700L);
    }

    private GpuAllocator.DeviceBlock allocate(long bytes) {
        return allocator.allocate(bytes, MemoryKind.COARSE);
    }
}
