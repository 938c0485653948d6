package collbench.bench.sweep;

/** The name by which the manual runs it. */
public final class MergeBenchmark {
    private MergeBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        collbench.bench.engine.measure.MergeBenchmark.main(arguments);
    }
}
