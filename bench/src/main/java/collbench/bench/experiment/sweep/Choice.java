package collbench.bench.experiment.sweep;

import java.util.List;

/** What a flag selects. What the user {@code named} must work; what came from {@code all} may be skipped. */
public record Choice<T>(List<T> values, boolean named) {}
