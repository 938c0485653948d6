package collbench.bench.engine.watch;

/** Where a worker stands: see {@link Progress}. */
record Position(long marks, String phase) {
    boolean waiting() {
        return marks % 2 == 1;
    }
}
