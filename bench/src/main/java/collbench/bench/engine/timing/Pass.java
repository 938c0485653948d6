package collbench.bench.engine.timing;

/** A run of invocations that JMH drives as one iteration. All workers agree on when it is finished. */
public interface Pass {
    boolean finished();

    /** Untimed, right before each invocation: the barrier. */
    void setUp();

    void invoke();

    /** Untimed, after each invocation. */
    void tearDown();
}
