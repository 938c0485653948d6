package collbench.core.direct;

import java.util.List;
import java.util.stream.Stream;

/**
 * One rank's reads and writes between two meetings, as plain data. Each move reduces {@code count} elements of its
 * sources, in their order, divides by {@code divisor}, and writes the result to all its targets.
 */
record Moves(Motion from, Motion to, long count, int divisor, List<Move> list) {
    static final Moves NONE = new Moves(Motion.FIXED, Motion.FIXED, 0, 1, List.of());

    record Move(List<Long> sources, List<Long> targets) {}

    /** What is added to an address from one operation to the next. */
    enum Motion {
        FIXED(0, 0),
        /** The benchmark's buffers, which rotate. */
        ROTATING(-1, 0),
        /** A stage, whose two halves take turns. */
        STAGED(0, -1);

        final long rotationMask;
        final long stageMask;

        Motion(long rotationMask, long stageMask) {
            this.rotationMask = rotationMask;
            this.stageMask = stageMask;
        }

        long shift(long rotationBytes, long stageOffsetBytes) {
            return (rotationBytes & rotationMask) | (stageOffsetBytes & stageMask);
        }
    }

    /** Copies each source to its targets, leaving out a target that is the source, as it is in place. */
    static Moves copies(Motion from, Motion to, long count, Stream<Move> moves) {
        List<Move> needed = moves.map(move -> new Move(
                        move.sources(),
                        move.targets().stream()
                                .filter(target -> from != to || !move.sources().contains(target))
                                .toList()))
                .filter(move -> !move.targets().isEmpty())
                .toList();
        return new Moves(from, to, count, 1, needed);
    }

    static Move copy(long source, List<Long> targets) {
        return new Move(List.of(source), targets);
    }
}
