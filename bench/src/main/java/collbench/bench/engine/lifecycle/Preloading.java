package collbench.bench.engine.lifecycle;

import collbench.bench.engine.Records;
import collbench.bench.engine.measure.Meter;
import collbench.bench.engine.timing.Jmh;
import collbench.bench.engine.watch.Watchdog;
import collbench.core.Sizes;
import collbench.core.backend.NativeCall;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/**
 * Has the JVM link what every run needs, on a thread of its own, while the first thread waits for a GPU or MPI to start.
 * It runs none of the timed loops, whose profile must come from the real operation alone.
 */
final class Preloading {
    private final CompletableFuture<Void> done;

    Preloading(boolean mayHavePeers) {
        done = SecondThread.start("preloading", () -> run(mayHavePeers));
    }

    /** Before anything is timed. */
    void await() {
        done.join();
    }

    private static void run(boolean mayHavePeers) {
        // The JDK's own libraries first. While MPI loads its components, any other use of the loader has to wait.
        Jmh.loadLibraries();
        if (mayHavePeers) {
            Watchdog.preload();
        }
        Records.preload();
        NativeCall.preload();
        String _ = String.format(Locale.ROOT, "%8.2f %8d %8s", 1.0, 1, Sizes.format(1));
        Meter.preload();
        Jmh.preload();
    }
}
