package collbench.bench.results;

import java.util.List;

/** The halves of the table that a sweep measures: both, or the one that rccl-tests' {@code -O} picks. */
public enum Placements {
    BOTH,
    OUT_OF_PLACE,
    IN_PLACE;

    /** For each half, from left to right, whether it is in place. */
    public List<Boolean> inPlace() {
        return this == BOTH ? List.of(false, true) : List.of(this == IN_PLACE);
    }
}
