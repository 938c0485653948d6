package collbench.bench.engine;

import collbench.core.BenchException;
import java.util.Optional;
import java.util.stream.Stream;

/** Words for a failure that is not the user's doing, nor a library's. Its exit status is never that of a finding. */
public final class Crashes {
    private Crashes() {}

    public static boolean isOutOfMemory(Throwable crash) {
        return outOfMemory(crash).isPresent();
    }

    public static BenchException explain(Throwable crash) {
        return BenchException.badEnvironment(
                outOfMemory(crash).map(Crashes::shortage).orElse("internal error: " + crash));
    }

    /** JMH and thread pools wrap what they catch. */
    private static Optional<OutOfMemoryError> outOfMemory(Throwable crash) {
        return crash instanceof OutOfMemoryError error
                ? Optional.of(error)
                : Stream.concat(Stream.ofNullable(crash.getCause()), Stream.of(crash.getSuppressed()))
                        .flatMap(inner -> outOfMemory(inner).stream())
                        .findFirst();
    }

    /** Java has one error for a full heap and for a thread that the system refuses. */
    private static String shortage(OutOfMemoryError error) {
        return String.valueOf(error.getMessage()).contains("native thread")
                ? "cannot start another thread; raise ulimit -u or -v, or the container's limit on processes"
                : "out of memory, with a Java heap of " + Runtime.getRuntime().maxMemory() / (1 << 20)
                        + " MiB; raise it with -Xmx, as in JDK_JAVA_OPTIONS=-Xmx2g";
    }
}
