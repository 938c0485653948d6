package collbench.core.algorithm;

import java.util.List;

/** The algorithms that a user can name. */
public final class Algorithms {
    public static final Algorithm LIBRARY = new Library();

    public static final List<Algorithm> ALL = List.of(LIBRARY, new RingAllReduce());

    private Algorithms() {}
}
