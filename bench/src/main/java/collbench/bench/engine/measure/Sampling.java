package collbench.bench.engine.measure;

import java.util.OptionalInt;

/**
 * How much of each point is sampled.
 *
 * @param budgetNs for the batches, and again for the tails
 * @param tailSamples fixes the length of the tail pass
 * @param tailSkip {@code -K}: leading samples that are left out
 */
public record Sampling(long budgetNs, OptionalInt tailSamples, int tailSkip) {}
