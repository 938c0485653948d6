package collbench.bench.experiment.sweep;

import collbench.bench.engine.RunEvent;
import collbench.core.result.Point;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Guesses how long the rest of a sweep will take. Small sizes all take about as long, and large ones by their bytes. */
final class TimeLeft {
    /** About as many as a row has at a size so large that the budget is always spent. */
    private static final int OPERATIONS_PER_LARGE_ROW = 20;

    /** Until a size has shown the bandwidth. Below that size, time is mostly latency. */
    private static final double ASSUMED_BYTES_PER_NS = 2;

    private static final long TELLING_BYTES = 1 << 20;

    private final Map<Long, Long> rowsLeftOfSize = new HashMap<>();
    private final Map<Long, Long> lastNsOfSize = new HashMap<>();
    private double bytesPerNs = ASSUMED_BYTES_PER_NS;
    private long done;
    private long total;

    void expect(List<Long> sizes, long times) {
        sizes.forEach(size -> rowsLeftOfSize.merge(size, times, Long::sum));
        total += sizes.size() * times;
    }

    RunEvent.Advanced after(long size, long rowNs, Point point) {
        rowsLeftOfSize.merge(size, -1L, Long::sum);
        lastNsOfSize.put(size, rowNs);
        if (size >= TELLING_BYTES && point.algbwGbS() != null && point.algbwGbS() > 0) {
            bytesPerNs = point.algbwGbS();
        }
        double leftNs = 0;
        for (Map.Entry<Long, Long> rows : rowsLeftOfSize.entrySet()) {
            Long known = lastNsOfSize.get(rows.getKey());
            double unknown = Math.max((double) rowNs, OPERATIONS_PER_LARGE_ROW * (double) rows.getKey() / bytesPerNs);
            leftNs += (double) rows.getValue() * (known == null ? unknown : (double) known);
        }
        return new RunEvent.Advanced(++done, total, "rows", Optional.of(Duration.ofNanos((long) leftNs)));
    }
}
