package collbench.core.backend;

/** The host's clock, which gives all the members of a thread the same time. */
final class HostStopwatch implements Stopwatch {
    private final Communicator communicator;
    private long startNs;
    private long stopNs;

    HostStopwatch(Communicator communicator) {
        this.communicator = communicator;
    }

    @Override
    public void start() {
        startNs = System.nanoTime();
    }

    @Override
    public void stop() {
        communicator.await();
        stopNs = System.nanoTime();
    }

    @Override
    public long elapsedNs(int local) {
        return stopNs - startNs;
    }
}
