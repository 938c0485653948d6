package collbench.bench.analysis;

/** Adjacent sizes of a curve, by index; {@code to} is past the last. */
record IndexRange(int from, int to) {
    int length() {
        return to - from;
    }
}
