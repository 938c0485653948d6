package collbench.bench.results;

/**
 * Who printed a line, as far as its prefix says. A part that it does not say is empty.
 *
 * @param host as pdsh and clush label it
 * @param task as {@code srun -l} and mpirun label it
 */
record Origin(String host, String task) {
    static final Origin UNLABELLED = new Origin("", "");

    boolean isLabelled() {
        return !host.isEmpty() || !task.isEmpty();
    }

    /** With the parts that this one lacks taken from {@code outer}. */
    Origin within(Origin outer) {
        return new Origin(host.isEmpty() ? outer.host : host, task.isEmpty() ? outer.task : task);
    }
}
