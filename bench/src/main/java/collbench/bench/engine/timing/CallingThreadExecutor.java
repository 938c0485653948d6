package collbench.bench.engine.timing;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;

/** Makes JMH run its worker on the thread that started the run. */
public final class CallingThreadExecutor extends AbstractExecutorService {
    /** JMH calls this with a number of threads and a prefix for their names. */
    public CallingThreadExecutor(int unusedThreads, String unusedPrefix) {}

    @Override
    public void execute(Runnable task) {
        task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return true;
    }

    @Override
    public boolean isTerminated() {
        return true;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return true;
    }
}
