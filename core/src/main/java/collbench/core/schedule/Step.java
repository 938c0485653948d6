package collbench.core.schedule;

/** One action of a rank on {@code count} elements, always at least one. */
public sealed interface Step {
    long count();

    record Send(Place from, long count, int peer) implements Step {}

    record Receive(Place to, long count, int peer) implements Step {}

    record Copy(Place to, Place from, long count) implements Step {}

    /** {@code to = left op right}; {@code to} may be either operand. For an average the operation is the sum. */
    record Combine(Place to, Place left, Place right, long count) implements Step {}

    /** Turns a sum into the average. */
    record Divide(Place at, long count) implements Step {}
}
