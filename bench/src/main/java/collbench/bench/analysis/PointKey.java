package collbench.bench.analysis;

/** What makes a point of one night the same point as on another. */
public record PointKey(Series series, long bytes) {}
