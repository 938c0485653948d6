package collbench.bench.watch;

/** The name by which the manual runs it. */
public final class InterruptionTrials {
    private InterruptionTrials() {}

    public static void main(String[] arguments) throws Exception {
        collbench.bench.engine.watch.InterruptionTrials.main(arguments);
    }
}
