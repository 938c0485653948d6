package collbench.bench.analysis;

/** What makes a point of one night the same point as on another. */
public record PointKey(Series series, long bytes) {
    // Written out, as in Series.
    @Override
    public boolean equals(Object other) {
        return other instanceof PointKey key && bytes == key.bytes && series.equals(key.series);
    }

    @Override
    public int hashCode() {
        return 31 * series.hashCode() + Long.hashCode(bytes);
    }
}
