package collbench.bench.locate;

/** The name by which the manual runs it. */
public final class SimulatedFabric {
    private SimulatedFabric() {}

    public static void main(String[] arguments) throws Exception {
        collbench.bench.experiment.locate.SimulatedFabric.main(arguments);
    }
}
