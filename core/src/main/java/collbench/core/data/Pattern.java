package collbench.core.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;

/**
 * An endless run of elements: element {@code i} is {@code table[(phase + i) % period]}.
 *
 * <p>Because data repeats, filling and checking are a copy and a comparison that know nothing of types or reductions,
 * and run at memory speed on the host and on a GPU alike.
 *
 * @param table native memory that never changes; a device may keep its copy for as long as it sees the same object
 */
public record Pattern(DataType type, MemorySegment table, int phase) {
    static Pattern of(DataType type, int period, IntToLongFunction bitsAt) {
        MemorySegment table = Arena.ofAuto().allocate((long) period * type.bytes(), Long.BYTES);
        for (int i = 0; i < period; i++) {
            type.write(table, i, bitsAt.applyAsLong(i));
        }
        return new Pattern(type, table, 0);
    }

    public int period() {
        return (int) (table.byteSize() / type.bytes());
    }

    /** The same run, starting at element {@code offset}. */
    public Pattern from(long offset) {
        return new Pattern(type, table, Math.floorMod(phase + offset, period()));
    }

    public long bitsAt(long index) {
        return type.read(table, from(index).phase);
    }
}
