package collbench.core.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.backend.Memory.Mismatches;
import collbench.core.data.DataType;
import collbench.core.data.Pattern;
import collbench.core.data.TestData;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostMemoryTest {
    @AutoClose
    private final Arena arena = Arena.ofConfined();

    private final HostMemory memory = new HostMemory();
    private final Pattern fromTwenty = new Pattern(DataType.INT32, arena.allocateFrom(JAVA_INT, 10, 20, 30), 1);

    @Test
    void aFillStartsAtThePhaseWrapsRoundAndStopsAtItsCount() {
        MemorySegment buffer = arena.allocate(JAVA_INT, 8);

        memory.fill(buffer.address(), 7, fromTwenty);

        assertThat(buffer.toArray(JAVA_INT)).containsExactly(20, 30, 10, 20, 30, 10, 20, 0);
    }

    /** The last element of each row lies past the count. */
    @ParameterizedTest
    @CsvSource({
        "20 30 10 20 30 10 20 99, 0, 0",
        "99 30 10 20 30 10 20 30, 1, 0",
        "20 99 10 20 30 10 20 30, 1, 1",
        "20 30 10 20 99 10 20 30, 1, 4",
        "20 30 10 20 30 10 99 99, 1, 6",
        "20 30 10 99 30 99 99 30, 3, 3",
        // Only the highest byte is wrong.
        "20 30 10 20 30 10 16777236 30, 1, 6",
        // The right data from the wrong phase.
        "10 20 30 10 20 30 10 20, 7, 0",
        // The second stretch repeats the first.
        "20 30 20 30 30 10 20 30, 2, 2"
    })
    void aComparisonCountsTheWrongElementsAndFindsTheFirst(String elements, long wrong, long firstIndex) {
        MemorySegment buffer = arena.allocateFrom(
                JAVA_INT,
                Arrays.stream(elements.split(" ")).mapToInt(Integer::parseInt).toArray());

        assertThat(memory.compare(buffer.address(), 7, fromTwenty)).isEqualTo(new Mismatches(wrong, firstIndex));
    }

    @Test
    void poisonCoversItsBytesAndNoMore() {
        MemorySegment buffer = arena.allocate(JAVA_INT, 3);
        MemorySegment copy = arena.allocate(JAVA_INT, 3);

        memory.upload(buffer.address(), arena.allocateFrom(JAVA_INT, 1, 2, 3));
        memory.set(buffer.address() + 4, 4, TestData.POISON);
        memory.download(copy, buffer.address());

        assertThat(copy.toArray(JAVA_INT)).containsExactly(1, 0xA5A5A5A5, 3);
    }
}
