package collbench.bench.experiment.locate;

import org.jspecify.annotations.Nullable;

/** Two ranks, or two hosts, or two local ranks of a host, by number; the lower comes first. */
record RankPair(int low, int high) {
    static RankPair of(int one, int other) {
        return new RankPair(Math.min(one, other), Math.max(one, other));
    }

    /** The usual sum gives the pairs of a thousand hosts only 32,000 different values. */
    @Override
    public int hashCode() {
        return low * 0x9E3779B1 + high;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RankPair pair && low == pair.low && high == pair.high;
    }

    boolean has(int end) {
        return end == low || end == high;
    }

    int other(int end) {
        return end == low ? high : low;
    }
}
