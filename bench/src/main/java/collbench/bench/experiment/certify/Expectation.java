package collbench.bench.experiment.certify;

import org.jspecify.annotations.Nullable;

/** @param source where the figure came from, or why there is none */
record Expectation(@Nullable Double gbS, String source) {
    static Expectation none(String reason) {
        return new Expectation(null, reason);
    }
}
