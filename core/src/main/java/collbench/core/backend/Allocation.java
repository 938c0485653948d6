package collbench.core.backend;

/** A stretch of one memory. Closing frees it. */
public record Allocation(long address, long bytes, Runnable release) implements AutoCloseable {
    @Override
    public void close() {
        release.run();
    }
}
