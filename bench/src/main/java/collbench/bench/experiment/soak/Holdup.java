package collbench.bench.experiment.soak;

import collbench.bench.engine.timing.Heartbeat;
import collbench.core.result.StallEvent.Cause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The delays that one event caused on the workers, and who is to blame for it. */
record Holdup(List<Delay> delays) {
    /**
     * A worker that is held up after a step's last barrier delays the others only in the next step. So a holdup has the
     * delays of two steps in a row, and one at most of each worker.
     */
    static List<Holdup> among(List<Delay> all) {
        List<Holdup> holdups = new ArrayList<>();
        Set<Integer> workers = new HashSet<>();
        List<Delay> left = new ArrayList<>(all);
        left.sort(Comparator.comparingLong(Delay::lap).thenComparingInt(Delay::worker));
        while (!left.isEmpty()) {
            long firstLap = left.getFirst().lap();
            List<Delay> together = new ArrayList<>();
            workers.clear();
            left.removeIf(delay -> delay.lap() <= firstLap + 1 && workers.add(delay.worker()) && together.add(delay));
            holdups.add(new Holdup(together));
        }
        return holdups;
    }

    Delay first() {
        return delays.getFirst();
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
        return busy.size() < delays.size() ? busy : List.of();
    }

    /** A short freeze does not explain a long holdup. What a compiler added to the holdup is left out of that. */
    private List<Integer> frozen() {
        long jvmNs = delays.stream().mapToLong(Delay::jvmNs).max().orElseThrow();
        long unexplainedNs = Math.max(0, excessNs() - jvmNs);
        return workers(delay -> 3 * delay.frozenNs() > unexplainedNs);
    }

    private List<Integer> workers(Predicate<Delay> which) {
        return delays.stream().filter(which).map(Delay::worker).sorted().toList();
    }
}
