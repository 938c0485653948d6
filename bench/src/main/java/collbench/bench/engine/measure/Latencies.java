package collbench.bench.engine.measure;

import collbench.core.result.Tail;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.HdrHistogram.Histogram;
import org.apache.commons.math3.stat.descriptive.moment.StandardDeviation;
import org.jspecify.annotations.Nullable;

/** The times of single operations, in a histogram. */
final class Latencies {
    private static final int SIGNIFICANT_DIGITS = 3;

    private final Histogram histogramNs = new Histogram(SIGNIFICANT_DIGITS);
    /** The histogram would walk through all its buckets for these, which in a cold JVM takes milliseconds a point. */
    private final StandardDeviation deviationNs = new StandardDeviation(false);

    private long totalNs;

    Latencies(long[] samplesNs) {
        for (long sample : samplesNs) {
            long sampleNs = Math.max(0, sample);
            histogramNs.recordValue(sampleNs);
            deviationNs.increment((double) sampleNs);
            totalNs += sampleNs;
        }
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
                (int) histogramNs.getTotalCount(),
                (double) histogramNs.getMinValue() / 1e3,
                (double) totalNs / (double) histogramNs.getTotalCount() / 1e3,
                deviationNs.getResult() / 1e3,
                Base64.getEncoder().encodeToString(Arrays.copyOf(encoded.array(), length)));
    }
}
