package collbench.bench.experiment.locate;

/** Two ranks, or two hosts, or two local ranks of a host, by number; the lower comes first. */
record RankPair(int low, int high) {
    static RankPair of(int one, int other) {
        return new RankPair(Math.min(one, other), Math.max(one, other));
    }

    boolean has(int end) {
        return end == low || end == high;
    }

    int other(int end) {
        return end == low ? high : low;
    }
}
