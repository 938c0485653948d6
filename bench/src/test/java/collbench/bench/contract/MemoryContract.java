package collbench.bench.contract;

import collbench.core.backend.Allocation;
import collbench.core.backend.Memory;
import collbench.core.data.DataType;
import collbench.core.data.Pattern;
import collbench.core.data.TestData;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A memory fills, compares and copies exactly, at any alignment and across the end of a pattern. */
final class MemoryContract {
    private static final int COUNT = 20_011;

    private MemoryContract() {}

    static void check(Memory memory) {
        for (DataType type : List.of(DataType.INT8, DataType.HALF, DataType.FLOAT, DataType.DOUBLE)) {
            long bytes = (long) COUNT * type.bytes();
            try (Arena arena = Arena.ofConfined();
                    Allocation space = memory.allocate(2 * bytes + 64)) {
                long first = space.address() + type.bytes();
                long second = first + bytes + 2L * type.bytes();
                Pattern pattern = TestData.moved(type, 2).of(1).from(12_345);
                memory.fill(first, COUNT, pattern);
                memory.copy(second, first, bytes);
                MemorySegment copy = arena.allocate(bytes);
                memory.download(copy, second);
                for (int i = 0; i < COUNT; i++) {
                    Contract.expect(type.read(copy, i) == pattern.bitsAt(i), () -> "filling and copying " + type);
                }
                Contract.expect(memory.compare(second, COUNT, pattern).count() == 0, () -> "a false alarm in " + type);

                for (int index : new int[] {5000, 5001, COUNT - 1}) {
                    type.write(copy, index, type.read(copy, index) ^ 1);
                }
                memory.upload(second, copy);
                Memory.Mismatches found = memory.compare(second, COUNT, pattern);
                Contract.expect(
                        found.equals(new Memory.Mismatches(3, 5000)),
                        () -> "three flipped bits in " + type + " gave " + found);
            }
        }
    }
}
