package collbench.core.result;

import org.jspecify.annotations.Nullable;

/**
 * Two close sizes whose times do not fit together. They were timed in turn, and are no points of the run.
 *
 * @param toBytes the larger size
 * @param low with {@code high}, the range that the noise leaves for {@link #ratio}
 * @param fromChoice this and {@code toChoice} are absent where the library does not tell
 */
public record Cliff(
        String collective,
        String algorithm,
        String type,
        String op,
        int root,
        boolean inPlace,
        long fromBytes,
        long toBytes,
        double fromTimeUs,
        double toTimeUs,
        double low,
        double high,
        @Nullable LibraryChoice fromChoice,
        @Nullable LibraryChoice toChoice) {
    /** Whether the point is of the same curve. */
    public boolean isIn(Point point) {
        return collective.equals(point.collective())
                && algorithm.equals(point.algorithm())
                && type.equals(point.type())
                && op.equals(point.op())
                && root == point.root()
                && inPlace == point.inPlace();
    }

    /** The time at the larger size over that at the smaller. */
    public double ratio() {
        return toTimeUs / fromTimeUs;
    }
}
