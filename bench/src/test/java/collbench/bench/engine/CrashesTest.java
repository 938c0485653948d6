package collbench.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import collbench.core.BenchException;
import collbench.core.ExitStatus;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class CrashesTest {
    /** No system has room for such a stack, so the error is the JVM's own. */
    @Test
    void aRefusedThreadIsNotBlamedOnTheHeap() {
        Throwable refused =
                catchThrowable(() -> Thread.ofPlatform().stackSize(1L << 60).start(() -> {}));

        BenchException explained = Crashes.explain(new CompletionException(refused));

        assertThat(explained.status()).isEqualTo(ExitStatus.BAD_ENVIRONMENT);
        assertThat(explained.getMessage()).contains("ulimit -u").doesNotContain("-Xmx");
    }

    @Test
    void aFullHeapIsFoundAmongSuppressedErrors() {
        RuntimeException crash = new RuntimeException();
        crash.addSuppressed(new OutOfMemoryError("Java heap space"));

        assertThat(Crashes.explain(crash).getMessage()).contains("-Xmx");
    }
}
