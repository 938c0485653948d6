package collbench.bench.cluster;

import collbench.bench.node.Sysfs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a rank holds of its host.
 *
 * @param machine equal for the ranks under one kernel
 * @param cores those that its thread may run on, as a list such as {@code 0-3,8}; empty where another rank of the same
 *     thread stands for it
 * @param gpu its bus id; empty on host memory
 */
record Seat(String host, String machine, String cores, String gpu) {
    static Seat of(List<String> row) {
        return new Seat(row.get(0), row.get(1), row.get(2), row.get(3));
    }

    List<String> row() {
        return List.of(host, machine, cores, gpu);
    }

    /** What is wrong with how the ranks are seated: a line for each kind of fault at most. */
    static List<String> warnings(List<Seat> seats) {
        Roster roster = roster(seats);
        List<Integer> onBusyCores = onBusyCores(seats);
        List<Integer> onBusyGpus = new ArrayList<>();
        Set<String> busyGpus = new TreeSet<>();
        roster.group(rank -> List.of(seats.get(rank).host, seats.get(rank).machine, seats.get(rank).gpu))
                .forEach((gpu, ranks) -> {
                    if (ranks.size() > 1 && !gpu.getLast().isEmpty()) {
                        onBusyGpus.addAll(ranks);
                        busyGpus.add(gpu.getLast());
                    }
                });
        Collections.sort(onBusyGpus);

        List<String> warnings = new ArrayList<>();
        if (!onBusyCores.isEmpty()) {
            warnings.add(roster.name(onBusyCores) + " share a core (rank " + onBusyCores.getFirst() + " may run on "
                    + seats.get(onBusyCores.getFirst()).cores
                    + "), so times include waiting for it; give each worker thread a core, as with mpirun --map-by"
                    + " slot:PE=N or srun --cpus-per-task");
        }
        if (!onBusyGpus.isEmpty()) {
            warnings.add(roster.name(onBusyGpus) + " share a GPU (" + Roster.some(List.copyOf(busyGpus), ", ")
                    + "), so times are not those of a link; start no more ranks on a host than it has GPUs visible");
        }
        return warnings;
    }

    /** The ranks that must share a core, in order. */
    static List<Integer> onBusyCores(List<Seat> seats) {
        Set<Integer> sharing = new TreeSet<>();
        for (List<Integer> ranks :
                roster(seats).group(rank -> seats.get(rank).machine).values()) {
            sharing.addAll(onBusyCores(ranks, seats));
        }
        return List.copyOf(sharing);
    }

    private static Roster roster(List<Seat> seats) {
        return new Roster(seats.stream().map(Seat::host).toList());
    }

    /** Threads must share when more of them are confined to a set of cores than it has. */
    private static Set<Integer> onBusyCores(List<Integer> ranks, List<Seat> seats) {
        Map<BitSet, List<Integer>> byCores = new HashMap<>();
        for (int rank : ranks) {
            byCores.computeIfAbsent(Sysfs.numbers(seats.get(rank).cores), _ -> new ArrayList<>())
                    .add(rank);
        }
        byCores.remove(new BitSet());
        Set<Integer> sharing = new HashSet<>();
        for (BitSet cores : byCores.keySet()) {
            List<Integer> confined = new ArrayList<>();
            byCores.forEach((others, theirs) -> {
                BitSet outside = (BitSet) others.clone();
                outside.andNot(cores);
                if (outside.isEmpty()) {
                    confined.addAll(theirs);
                }
            });
            if (confined.size() > cores.cardinality()) {
                sharing.addAll(confined);
            }
        }
        return sharing;
    }

    /** A list of cores in the form of {@link #cores}. */
    static String list(BitSet cores) {
        List<String> ranges = new ArrayList<>();
        for (int first = cores.nextSetBit(0); first >= 0; first = cores.nextSetBit(cores.nextClearBit(first))) {
            int last = cores.nextClearBit(first) - 1;
            ranges.add(first + (last == first ? "" : "-" + last));
        }
        return String.join(",", ranges);
    }
}
