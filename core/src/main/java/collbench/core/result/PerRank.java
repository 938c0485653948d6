package collbench.core.result;

import java.util.List;

/** Each rank's own figures, in rank order: its median batch, and the median and the slowest of its single operations. */
public record PerRank(List<Double> timeUs, List<Double> p50Us, List<Double> maxUs) {}
