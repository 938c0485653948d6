package collbench.core.gpu;

import collbench.core.BenchException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads something native at most once. A failure is kept too, since a second attempt would hide its cause. */
public final class Once<T> {
    private final Supplier<T> loader;
    private @Nullable T loaded;
    private @Nullable BenchException failure;

    public Once(Supplier<T> loader) {
        this.loader = loader;
    }

    public synchronized T get() {
        if (failure != null) {
            throw failure;
        }
        if (loaded == null) {
            try {
                loaded = loader.get();
            } catch (BenchException e) {
                failure = e;
                throw e;
            }
        }
        return loaded;
    }
}
