package collbench.bench.engine.timing;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Has JMH drive passes, in this process and on this thread: a forked JVM would not be an MPI rank, and another thread
 * would not own the GPU's context. The mode is single-shot, since in a time-based one the ranks would call a collective
 * different numbers of times, and hang.
 */
public final class Jmh {
    static {
        // Ranks on one host would otherwise wait for each other's lock file.
        System.setProperty("jmh.ignoreLock", "true");
        System.setProperty("jmh.executor", "CUSTOM");
        System.setProperty("jmh.executor.class", CallingThreadExecutor.class.getName());
        // Detecting this starts another JVM, and the benchmark returns nothing that could be optimised away.
        System.setProperty("jmh.blackhole.autoDetect", "false");
    }

    private Jmh() {}

    /** Links the native code that a run calls. */
    public static void loadLibraries() {
        var _ = ManagementFactory.getRuntimeMXBean().getInputArguments();
        new JvmActivity().begin();
    }

    /** Does what is slow about JMH's first run. */
    public static void preload() {
        run(1, List.of(() -> null));
        JvmActivity.preload();
    }

    /**
     * Runs each pass as one iteration. A pass is made when its turn comes, so whatever its making warms is still warm at
     * its first invocation.
     *
     * @param mostInvocations of any of the passes; JMH must be told in advance, and the surplus return at once
     */
    public static void run(int mostInvocations, List<Supplier<? extends @Nullable Pass>> passes) {
        PassBenchmark.PENDING.set(passes.iterator());
        Options options = new OptionsBuilder()
                .include(PassBenchmark.class.getName())
                .mode(Mode.SingleShotTime)
                .forks(0)
                .threads(1)
                .warmupIterations(0)
                .measurementIterations(passes.size())
                .measurementBatchSize(mostInvocations)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        try {
            new Runner(options).run();
        } catch (RunnerException e) {
            Throwable cause = e.getCause();
            // JMH keeps what the benchmark threw as a suppressed exception.
            if (cause != null
                    && cause.getSuppressed().length > 0
                    && cause.getSuppressed()[0] instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw new IllegalStateException(e);
        }
    }
}
