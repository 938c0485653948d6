package collbench.bench.engine;

import collbench.core.BenchException;
import java.util.stream.Stream;

/** Words for a failure that is not the user's doing, nor a library's. Its exit status is never that of a finding. */
public final class Crashes {
    private Crashes() {}

    /** JMH and thread pools wrap what they catch. */
    public static boolean isOutOfMemory(Throwable crash) {
        return crash instanceof OutOfMemoryError
                || Stream.concat(Stream.ofNullable(crash.getCause()), Stream.of(crash.getSuppressed()))
                        .anyMatch(Crashes::isOutOfMemory);
    }

    public static BenchException explain(Throwable crash) {
        return BenchException.badEnvironment(
                isOutOfMemory(crash)
                        ? "out of memory, with a Java heap of "
                                + Runtime.getRuntime().maxMemory() / (1 << 20)
                                + " MiB; raise it with -Xmx, as in JDK_JAVA_OPTIONS=-Xmx2g"
                        : "internal error: " + crash);
    }
}
