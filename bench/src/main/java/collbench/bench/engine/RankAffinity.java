package collbench.bench.engine;

import collbench.bench.node.Procfs;
import collbench.bench.node.Sysfs;
import collbench.core.backend.Member;
import collbench.core.host.Libc;
import collbench.core.host.Machine;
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
public record RankAffinity(String host, String machine, String cores, String gpu) {
    /** Gives the worker that leads those of all ranks. Every worker calls it together. */
    public static List<RankAffinity> gather(Session session) {
        String host = Libc.hostname();
        String machine = Machine.bootId();
        String cores = list(Sysfs.ofThisHost().cores(Procfs.allowedCpus()));
        List<RankAffinity> mine = new ArrayList<>();
        for (Member member : session.world().communicator().members()) {
            String gpu =
                    member.memory().onHost() ? "" : member.memory().device().busId();
            mine.add(new RankAffinity(host, machine.isEmpty() ? host : machine, mine.isEmpty() ? cores : "", gpu));
        }
        return session.gather(mine);
    }

    /** Every worker calls it together. */
    public static boolean anyShareCores(Session session) {
        return session.job().max(onBusyCores(gather(session)).size()) > 0;
    }

    /** What is wrong with how the ranks are placed: a line for each kind of fault at most. */
    public static List<String> warnings(List<RankAffinity> all) {
        RankList rankList = rankList(all);
        List<Integer> onBusyCores = onBusyCores(all);
        List<Integer> onBusyGpus = new ArrayList<>();
        Set<String> busyGpus = new TreeSet<>();
        rankList.group(rank -> List.of(all.get(rank).host, all.get(rank).machine, all.get(rank).gpu))
                .forEach((gpu, ranks) -> {
                    if (ranks.size() > 1 && !gpu.getLast().isEmpty()) {
                        onBusyGpus.addAll(ranks);
                        busyGpus.add(gpu.getLast());
                    }
                });
        Collections.sort(onBusyGpus);

        List<String> warnings = new ArrayList<>();
        if (!onBusyCores.isEmpty()) {
            warnings.add(rankList.name(onBusyCores) + " share a core (rank " + onBusyCores.getFirst() + " may run on "
                    + all.get(onBusyCores.getFirst()).cores
                    + "), so times include waiting for it; give each worker thread a core, as with mpirun --map-by"
                    + " slot:PE=N or srun --cpus-per-task");
        }
        if (!onBusyGpus.isEmpty()) {
            warnings.add(rankList.name(onBusyGpus) + " share a GPU (" + RankList.some(List.copyOf(busyGpus), ", ")
                    + "), so times are not those of a link; start no more ranks on a host than it has GPUs visible");
        }
        return warnings;
    }

    /** The ranks that must share a core, in order. */
    static List<Integer> onBusyCores(List<RankAffinity> all) {
        Set<Integer> sharing = new TreeSet<>();
        for (List<Integer> ranks :
                rankList(all).group(rank -> all.get(rank).machine).values()) {
            sharing.addAll(onBusyCores(ranks, all));
        }
        return List.copyOf(sharing);
    }

    private static RankList rankList(List<RankAffinity> all) {
        return new RankList(all.stream().map(RankAffinity::host).toList());
    }

    /** Threads must share when more of them are confined to a set of cores than it has. */
    private static Set<Integer> onBusyCores(List<Integer> ranks, List<RankAffinity> all) {
        Map<BitSet, List<Integer>> byCores = new HashMap<>();
        for (int rank : ranks) {
            byCores.computeIfAbsent(Sysfs.numbers(all.get(rank).cores), _ -> new ArrayList<>())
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
