package collbench.bench.experiment.certify;

import org.jspecify.annotations.Nullable;

/**
 * The figure that a probe should reach.
 *
 * @param source where the figure came from, or why there is none
 * @param mostGbS a measurement above this shows that the source does not describe the way that the data took
 */
record Expectation(@Nullable Double gbS, String source, double mostGbS) {
    Expectation(@Nullable Double gbS, String source) {
        this(gbS, source, Double.POSITIVE_INFINITY);
    }

    static Expectation none(String reason) {
        return new Expectation(null, reason);
    }
}
