package collbench.core.backend;

/** Times what is issued between {@code start} and {@code stop}. It belongs to its communicator, and allocates nothing. */
public interface Stopwatch {
    void start();

    /** Also waits until the work is complete. */
    void stop();

    long elapsedNs(int local);
}
