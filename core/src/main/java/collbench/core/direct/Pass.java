package collbench.core.direct;

/**
 * What a rank does on its node in one go: it fills its stage, meets the others, moves data and meets them again.
 *
 * <p>The first meeting says that every input is ready and every output free; the second, that every output is complete.
 * A pass that reads only stages and writes only its own output needs no second. The stage has two halves, which take
 * turns with every meeting: a rank can be one meeting ahead of another, never two.
 */
record Pass(Moves staging, boolean meetsBefore, Moves moves, boolean meetsAfter) {}
