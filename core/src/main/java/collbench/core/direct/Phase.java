package collbench.core.direct;

/**
 * What a rank does on its node in one go: it fills its stage, then runs a batch between two barriers.
 *
 * <p>The first barrier says that every input is ready and every output free; the second, that every output is complete.
 * A phase that reads only stages and writes only its own output needs no second. The stage has two halves, which take
 * turns with every barrier: a rank can be one barrier ahead of another, never two.
 */
record Phase(ReduceCopyBatch staging, boolean barrierBefore, ReduceCopyBatch batch, boolean barrierAfter) {}
