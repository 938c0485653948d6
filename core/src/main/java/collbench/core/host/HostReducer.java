package collbench.core.host;

import collbench.core.backend.Reducer;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reduces host memory block by block, through the vectorised loops of a {@link ReductionLoop}. One thread uses it. */
public final class HostReducer implements Reducer {
    /** Past the JIT compiler's default threshold for a method with a loop in it. */
    private static final int WARMING_CALLS = 1200;

    private static final Set<List<Object>> WARMED = ConcurrentHashMap.newKeySet();

    private final ReductionLoop loop;
    private final MemorySegment result;
    private final MemorySegment operand;
    private final int widthShift;

    public HostReducer(DataType type, ReduceOp op) {
        this.loop = ReductionLoop.of(type, op);
        this.result = loop.blocks();
        this.operand = result.asSlice(ReductionLoop.BLOCK_BYTES);
        this.widthShift = Integer.numberOfTrailingZeros(type.bytes());
        if (WARMED.add(List.of(type, op))) {
            warm(op == ReduceOp.AVG);
        }
    }

    @Override
    public void combine(long to, long left, long right, long count) {
        long bytes = count << widthShift;
        for (long done = 0; done < bytes; done += ReductionLoop.BLOCK_BYTES) {
            long block = Math.min(ReductionLoop.BLOCK_BYTES, bytes - done);
            Memcpy.copy(result, left + done, block);
            absorb(right + done, block);
            Memcpy.copy(to + done, result, block);
        }
    }

    @Override
    public void divide(long address, long count, int divisor) {
        long bytes = count << widthShift;
        for (long done = 0; done < bytes; done += ReductionLoop.BLOCK_BYTES) {
            long block = Math.min(ReductionLoop.BLOCK_BYTES, bytes - done);
            Memcpy.copy(result, address + done, block);
            loop.divide().apply((int) (block >> widthShift), divisor);
            Memcpy.copy(address + done, result, block);
        }
    }

    /**
     * Reduces all the sources, in their order, divides by {@code divisor}, and writes the result to every target. Each
     * byte is read once and written once, and a target may be a source. The shifts are added to the addresses.
     */
    public void fold(long[] targets, long targetShift, long[] sources, long sourceShift, long count, int divisor) {
        long bytes = count << widthShift;
        for (long done = 0; done < bytes; done += ReductionLoop.BLOCK_BYTES) {
            long block = Math.min(ReductionLoop.BLOCK_BYTES, bytes - done);
            Memcpy.copy(result, sources[0] + sourceShift + done, block);
            for (int i = 1; i < sources.length; i++) {
                absorb(sources[i] + sourceShift + done, block);
            }
            if (divisor > 1) {
                loop.divide().apply((int) (block >> widthShift), divisor);
            }
            for (long target : targets) {
                Memcpy.copy(target + targetShift + done, result, block);
            }
        }
    }

    private void absorb(long address, long bytes) {
        Memcpy.copy(operand, address, bytes);
        loop.combine().accept((int) (bytes >> widthShift));
    }

    /** A loop that the compiler has only seen to be short is never vectorised, so it is shown long ones first. */
    private void warm(boolean divides) {
        for (int call = 0; call < WARMING_CALLS; call++) {
            int count = call % 4 == 0 ? 1 + call % 61 : ReductionLoop.BLOCK_BYTES / Long.BYTES - call % 61;
            loop.combine().accept(count);
            if (divides) {
                loop.divide().apply(count, 2);
            }
        }
    }
}
