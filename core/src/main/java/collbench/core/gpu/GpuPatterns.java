package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.backend.Allocation;
import collbench.core.backend.Memory.Mismatches;
import collbench.core.backend.MemoryKind;
import collbench.core.data.Pattern;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;

/** Fills and checks a GPU's memory with the kernels of {@code pattern.cu}. Only tables and verdicts cross the bus. */
final class GpuPatterns implements AutoCloseable {
    private static final int MOST_TABLES = 32;

    private final GpuMemory memory;
    private final Kernel filling;
    private final Kernel comparing;
    private final MemorySegment verdict = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final Allocation report;
    private final IdentityHashMap<MemorySegment, Allocation> tables = new IdentityHashMap<>();

    GpuPatterns(GpuMemory memory) {
        this.memory = memory;
        this.report = memory.allocate(verdict.byteSize(), MemoryKind.COARSE);
        this.filling = memory.kernel(KernelFile.PATTERN, "fillPattern", 5);
        this.comparing = memory.kernel(KernelFile.PATTERN, "comparePattern", 7).set(6, report.address());
    }

    void fill(long address, long count, Pattern pattern) {
        launch(filling, address, count, pattern);
    }

    Mismatches compare(long address, long count, Pattern pattern) {
        int width = pattern.type().bytes();
        memory.set(report.address(), report.bytes(), (byte) 0);
        launch(comparing.set(5, width), address, count, pattern);
        memory.download(verdict, report.address());
        long wrong = verdict.getAtIndex(JAVA_LONG, 0);
        return new Mismatches(wrong, wrong == 0 ? 0 : (~verdict.getAtIndex(JAVA_LONG, 1) - address) / width);
    }

    @Override
    public void close() {
        forgetTables();
        report.close();
    }

    private void launch(Kernel kernel, long address, long count, Pattern pattern) {
        long width = pattern.type().bytes();
        kernel.set(0, address)
                .set(1, address + count * width)
                .set(2, onDevice(pattern.table()))
                .set(3, pattern.table().byteSize())
                .set(4, pattern.phase() * width)
                .launchOver(count * width);
    }

    private long onDevice(MemorySegment table) {
        if (tables.size() == MOST_TABLES && !tables.containsKey(table)) {
            forgetTables();
        }
        return tables.computeIfAbsent(table, this::upload).address();
    }

    /** The table's start is repeated behind it, so that a pack can be read from any position. */
    private Allocation upload(MemorySegment table) {
        long periodBytes = table.byteSize();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment wrapped =
                    arena.allocate(periodBytes + Kernel.PACK_BYTES).copyFrom(table);
            for (long i = periodBytes; i < wrapped.byteSize(); i++) {
                wrapped.set(JAVA_BYTE, i, wrapped.get(JAVA_BYTE, i - periodBytes));
            }
            Allocation copy = memory.allocate(wrapped.byteSize(), MemoryKind.COARSE);
            memory.upload(copy.address(), wrapped);
            return copy;
        }
    }

    private void forgetTables() {
        tables.values().forEach(Allocation::close);
        tables.clear();
    }
}
