package collbench.bench.experiment.soak;

import collbench.bench.engine.timing.Heartbeat;
import collbench.core.result.StallEvent.Cause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The delays that one event caused on the workers, and who is to blame for it. */
record Holdup(List<Delay> delays) {
    /**
     * A worker that is held up after a step's last barrier delays the others only in the next step. So a holdup has the
     * delays of two steps in a row, one of each worker. Where a worker froze, the time of that tells better what belongs to it.
     */
    static List<Holdup> among(List<Delay> all) {
        List<Holdup> holdups = new ArrayList<>();
        List<Delay> left = new ArrayList<>(all);
        left.sort(Comparator.comparingLong(Delay::lap).thenComparingInt(Delay::worker));
        while (!left.isEmpty()) {
            long lastLap = left.getFirst().lap() + 1;
            List<Delay> together = new ArrayList<>();
            List<Delay> rest = new ArrayList<>();
            Set<Integer> workers = new HashSet<>();
            Delay origin = left.getFirst();
            for (Delay delay : left) {
                boolean duringFreeze = origin.isFreeze() && delay.overlaps(origin);
                boolean laterFreeze = origin.isFreeze() && delay.isFreeze() && !duringFreeze;
                if (delay.lap() <= lastLap && !laterFreeze && (workers.add(delay.worker()) || duringFreeze)) {
                    together.add(delay);
                    origin = delay.frozenNs() > origin.frozenNs() ? delay : origin;
                } else {
                    rest.add(delay);
                }
            }
            holdups.add(new Holdup(together));
            left = rest;
        }
        return holdups;
    }

    long firstLap() {
        return delays.getFirst().lap();
    }

    /** The delay that tells best when and where it happened. */
    Delay origin() {
        return Collections.max(delays, Comparator.comparingLong(Delay::frozenNs));
    }

    long excessNs() {
        return delays.stream().mapToLong(Delay::excessNs).max().orElseThrow();
    }

    boolean isOfJvm() {
        long excessNs = excessNs();
        return frozen().isEmpty() && delays.stream().anyMatch(delay -> Heartbeat.isOfJvm(delay.jvmNs(), excessNs));
    }

    Cause cause() {
        return !frozen().isEmpty() ? Cause.FROZEN : lateWorkers().isEmpty() ? Cause.UNKNOWN : Cause.LATE;
    }

    /** Those that did not run, or else those that the rest waited for. None if all were held up alike. */
    List<Integer> lateWorkers() {
        List<Integer> frozen = frozen();
        if (!frozen.isEmpty()) {
            return frozen;
        }
        List<Integer> busy = workers(delay -> 2 * delay.waitedNs() < delay.excessNs());
        return busy.equals(workers(_ -> true)) ? List.of() : busy;
    }

    /** A short freeze does not explain a long holdup. What a compiler added to the holdup is left out of that. */
    private List<Integer> frozen() {
        long jvmNs = delays.stream().mapToLong(Delay::jvmNs).max().orElseThrow();
        long unexplainedNs = Math.max(0, excessNs() - jvmNs);
        return workers(delay -> 3 * delay.frozenNs() > unexplainedNs);
    }

    private List<Integer> workers(Predicate<Delay> which) {
        return delays.stream()
                .filter(which)
                .map(Delay::worker)
                .distinct()
                .sorted()
                .toList();
    }
}
