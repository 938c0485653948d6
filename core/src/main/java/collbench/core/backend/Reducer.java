package collbench.core.backend;

/** One reduction on one type, in the order of its memory's stream. It allocates nothing. */
public interface Reducer {
    /** {@code to = left op right}, element by element; {@code to} may be either operand. An average sums here. */
    void combine(long to, long left, long right, long count);

    /** Divides in place, to finish an average. */
    void divide(long address, long count, int divisor);
}
