package collbench.bench.results.trace;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A function of a name, worked out once. A trace repeats a few names millions of times; a damaged one may have any. */
final class Remembered<T> {
    private static final int MOST_NAMES = 1000;
    private static final int MOST_CHARS = 100;

    private final Map<String, T> known = new ConcurrentHashMap<>();
    private final Function<String, T> function;

    Remembered(Function<String, T> function) {
        this.function = function;
    }

    T of(String name) {
        return known.size() < MOST_NAMES && name.length() <= MOST_CHARS
                ? known.computeIfAbsent(name, function)
                : function.apply(name);
    }
}
