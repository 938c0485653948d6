package collbench.bench.engine.timing;

/** Operations issued back to back and waited for, with the clock read before and after. It allocates nothing. */
public interface Batch {
    /** Runs the batch after a barrier, and returns its time. Every worker calls it together. */
    long runNs();

    /** Of the last run, the time until all operations had been issued. */
    long issueNs();
}
