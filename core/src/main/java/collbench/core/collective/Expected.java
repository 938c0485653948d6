package collbench.core.collective;

/**
 * A stretch of a receive buffer and where its right content comes from.
 *
 * @param source the rank whose input it is, or {@code TestData.REDUCED}
 */
public record Expected(long offset, long count, int source, long sourceOffset) {}
