package collbench.bench.engine.watch;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Who is to blame for a job that has stopped.
 *
 * @param hosts by process; empty until the job has started
 * @param answers the positions of the workers of each process that answered
 * @param reachable the processes that have ever been heard, so that their silence means something
 */
record Stall(
        List<String> hosts,
        int ranksPerThread,
        int threads,
        Map<Integer, List<Position>> answers,
        Set<Integer> reachable) {
    private static final int MOST_NAMED = 8;

    private record WorkerPosition(int process, int thread, Position position) {}

    String blame() {
        if (hosts.isEmpty()) {
            return "the ranks cannot be asked until MPI has started, so look for one that was not launched or is stuck before it";
        }
        List<String> silent = IntStream.range(0, hosts.size())
                .filter(process -> !answers.containsKey(process) && reachable.contains(process))
                .mapToObj(process ->
                        who(process * threads * ranksPerThread, threads * ranksPerThread, hosts.get(process)))
                .toList();
        if (!silent.isEmpty()) {
            return "missing: " + list(silent) + " (no answer: stopped, dead or cut off)";
        }
        List<WorkerPosition> workers = new TreeMap<>(answers)
                .entrySet().stream()
                        .flatMap(answer -> IntStream.range(0, threads)
                                .mapToObj(thread -> new WorkerPosition(
                                        answer.getKey(),
                                        thread,
                                        answer.getValue().get(thread))))
                        .toList();
        List<WorkerPosition> busy =
                workers.stream().filter(worker -> !worker.position.waiting()).toList();
        if (!busy.isEmpty()) {
            return "missing: " + names(busy) + " (stuck outside any operation while "
                    + busy.getFirst().position.phase() + ")";
        }
        if (answers.size() < hosts.size()) {
            return "the missing rank cannot be named, because " + (hosts.size() - answers.size()) + " of "
                    + hosts.size() + " processes never reached the watchdog's UDP port";
        }
        long fewestMarks = workers.stream()
                .mapToLong(worker -> worker.position.marks())
                .min()
                .orElseThrow();
        List<WorkerPosition> behind = workers.stream()
                .filter(worker -> worker.position.marks() == fewestMarks)
                .toList();
        if (behind.size() == workers.size()) {
            return "all ranks are in the same operation, so suspect the library or the fabric";
        }
        return "missing: " + names(behind) + " (still in an operation that the other ranks have left)";
    }

    static String who(int firstRank, int ranks, String host) {
        return (ranks == 1 ? "rank " + firstRank : "ranks " + firstRank + "-" + (firstRank + ranks - 1)) + " on "
                + host;
    }

    private String names(List<WorkerPosition> workers) {
        return list(workers.stream()
                .map(worker -> who(
                        (worker.process * threads + worker.thread) * ranksPerThread,
                        ranksPerThread,
                        hosts.get(worker.process)))
                .toList());
    }

    private static String list(List<String> names) {
        String shown = names.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
        return names.size() > MOST_NAMED ? shown + " and " + (names.size() - MOST_NAMED) + " more" : shown;
    }
}
