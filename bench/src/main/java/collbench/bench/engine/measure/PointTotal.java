package collbench.bench.engine.measure;

import static java.util.Objects.requireNonNull;

import collbench.core.result.Point;
import collbench.core.result.Tail;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Any number of measurements of one point as one, in bounded memory: the median of their times, and all their tails. */
public final class PointTotal {
    private static final double PS_PER_US = 1e6;

    private final Histogram timesPs = new Histogram(Latencies.SIGNIFICANT_DIGITS);
    private final Histogram tailsNs = new Histogram(Latencies.SIGNIFICANT_DIGITS);
    private @Nullable Point last;

    public void add(Point point) {
        last = point;
        timesPs.recordValue(Math.max(1, Math.round(requireNonNull(point.timeUs()) * PS_PER_US)));
        Tail tail = point.tail();
        if (tail != null) {
            try {
                tailsNs.add(Histogram.decodeFromCompressedByteBuffer(
                        ByteBuffer.wrap(Base64.getDecoder().decode(tail.histogram())), 0));
            } catch (DataFormatException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    public boolean isEmpty() {
        return last == null;
    }

    public void clear() {
        last = null;
        timesPs.reset();
        tailsNs.reset();
    }

    /** Its check is that of the last measurement. */
    public Point total() {
        Point.Builder point = new Point.Builder(requireNonNull(last));
        long count = timesPs.getTotalCount();
        // With an even count, the median lies between two values.
        double timeUs = (double) (valueOfRank((count + 1) / 2) + valueOfRank(count / 2 + 1)) / 2 / PS_PER_US;
        double speedUp = requireNonNull(point.timeUs) / timeUs;
        point.timeUs = timeUs;
        point.algbwGbS = requireNonNull(point.algbwGbS) * speedUp;
        point.busbwGbS = requireNonNull(point.busbwGbS) * speedUp;
        point.batches = null;
        point.perRank = null;
        new Latencies(tailsNs).describe(point);
        return point.build();
    }

    private long valueOfRank(long rank) {
        return timesPs.medianEquivalentValue(
                timesPs.getValueAtPercentile(100 * ((double) rank - 0.5) / (double) timesPs.getTotalCount()));
    }
}
