package collbench.bench.engine.timing;

/** A pass with something to do after each invocation, outside the timed region. */
public record ObservedPass(Pass pass, Runnable afterEach) implements Pass {
    @Override
    public boolean finished() {
        return pass.finished();
    }

    @Override
    public void setUp() {
        pass.setUp();
    }

    @Override
    public void invoke() {
        pass.invoke();
    }

    @Override
    public void tearDown() {
        pass.tearDown();
        afterEach.run();
    }
}
