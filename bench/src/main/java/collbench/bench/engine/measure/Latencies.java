package collbench.bench.engine.measure;

import collbench.core.result.Point;
import collbench.core.result.Tail;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.HdrHistogram.Histogram;
import org.apache.commons.math3.stat.descriptive.moment.StandardDeviation;
import org.jspecify.annotations.Nullable;

/** The times of single operations, in a histogram. */
final class Latencies {
    static final int SIGNIFICANT_DIGITS = 3;

    private final Histogram histogramNs;
    private final double meanNs;
    private final double deviationNs;

    Latencies(long[] samplesNs) {
        histogramNs = new Histogram(SIGNIFICANT_DIGITS);
        // The histogram would walk through all its buckets for these, which in a cold JVM takes milliseconds a point.
        StandardDeviation deviation = new StandardDeviation(false);
        long totalNs = 0;
        for (long sample : samplesNs) {
            long sampleNs = Math.max(0, sample);
            histogramNs.recordValue(sampleNs);
            deviation.increment((double) sampleNs);
            totalNs += sampleNs;
        }
        meanNs = (double) totalNs / samplesNs.length;
        deviationNs = deviation.getResult();
    }

    Latencies(Histogram histogramNs) {
        this.histogramNs = histogramNs;
        meanNs = histogramNs.getMean();
        deviationNs = histogramNs.getStdDeviation();
    }

    /** Sets the point's tail figures. */
    void describe(Point.Builder point) {
        point.p50Us = percentileUs(50);
        point.p99Us = percentileUs(99);
        point.p999Us = percentileUs(99.9);
        point.maxUs = maxUs();
        point.tail = summary();
    }

    /** Null unless at least one sample lies beyond the percentile: 100 samples for p99. */
    @Nullable
    Double percentileUs(double percent) {
        boolean supported = histogramNs.getTotalCount() >= Math.round(100 / (100 - percent));
        return supported ? (double) histogramNs.getValueAtPercentile(percent) / 1e3 : null;
    }

    @Nullable
    Double maxUs() {
        return histogramNs.getTotalCount() == 0 ? null : (double) histogramNs.getMaxValue() / 1e3;
    }

    @Nullable
    Tail summary() {
        if (histogramNs.getTotalCount() == 0) {
            return null;
        }
        ByteBuffer encoded = ByteBuffer.allocate(histogramNs.getNeededByteBufferCapacity());
        int length = histogramNs.encodeIntoCompressedByteBuffer(encoded);
        return new Tail(
                (int) Math.min(Integer.MAX_VALUE, histogramNs.getTotalCount()),
                (double) histogramNs.getMinValue() / 1e3,
                meanNs / 1e3,
                deviationNs / 1e3,
                Base64.getEncoder().encodeToString(Arrays.copyOf(encoded.array(), length)));
    }
}
