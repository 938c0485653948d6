package collbench.bench.locate;

/** Two ranks, or two hosts, or two seats of a host, by number; the lower comes first. */
record Pair(int low, int high) {
    static Pair of(int one, int other) {
        return new Pair(Math.min(one, other), Math.max(one, other));
    }

    boolean has(int end) {
        return end == low || end == high;
    }

    int other(int end) {
        return end == low ? high : low;
    }
}
