package collbench.core.direct;

import java.util.List;
import java.util.stream.Stream;

/**
 * One rank's reads and writes between two barriers, as plain data. Each reduce-copy reduces {@code count} elements of
 * its sources, in their order, divides by {@code divisor}, and writes the result to all its targets.
 */
record ReduceCopyBatch(Addressing from, Addressing to, long count, int divisor, List<ReduceCopy> list) {
    static final ReduceCopyBatch NONE = new ReduceCopyBatch(Addressing.FIXED, Addressing.FIXED, 0, 1, List.of());

    record ReduceCopy(List<Long> sources, List<Long> targets) {}

    /** What is added to an address from one operation to the next. */
    enum Addressing {
        FIXED(0, 0),
        /** The benchmark's buffers, which rotate. */
        ROTATING(-1, 0),
        /** A stage, whose two halves take turns. */
        STAGED(0, -1);

        final long rotationMask;
        final long stageMask;

        Addressing(long rotationMask, long stageMask) {
            this.rotationMask = rotationMask;
            this.stageMask = stageMask;
        }

        long shift(long rotationBytes, long stageOffsetBytes) {
            return (rotationBytes & rotationMask) | (stageOffsetBytes & stageMask);
        }
    }

    /** Copies each source to its targets, leaving out a target that is the source, as it is in place. */
    static ReduceCopyBatch copies(Addressing from, Addressing to, long count, Stream<ReduceCopy> batch) {
        List<ReduceCopy> needed = batch.map(reduceCopy -> new ReduceCopy(
                        reduceCopy.sources(),
                        reduceCopy.targets().stream()
                                .filter(target ->
                                        from != to || !reduceCopy.sources().contains(target))
                                .toList()))
                .filter(reduceCopy -> !reduceCopy.targets().isEmpty())
                .toList();
        return new ReduceCopyBatch(from, to, count, 1, needed);
    }

    static ReduceCopy copy(long source, List<Long> targets) {
        return new ReduceCopy(List.of(source), targets);
    }
}
