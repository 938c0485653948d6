package collbench.core.collective;

import collbench.core.Named;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The collectives that a user can name. */
public final class Collectives {
    /** Those of nccl-tests, which {@code all} stands for. */
    public static final List<Collective> ALL = List.of(
            new AllReduce(),
            new AllGather(),
            new Broadcast(),
            new Reduce(),
            new ReduceScatter(),
            new AllToAll(),
            new AllToAllV(),
            new SendReceive(),
            new Hypercube(),
            new Gather(),
            new Scatter());

    /** With OSU's two tests of latency, which run only where they are named. */
    public static final List<Collective> KNOWN = Stream.concat(ALL.stream(), Stream.of(new Barrier(), new PingPong()))
            .toList();

    private Collectives() {}

    /** Takes any usual spelling: {@code all_reduce}, {@code AllReduce}, {@code all-reduce}, {@code all_reduce_perf}. */
    public static Optional<Collective> find(String name) {
        String wanted = letters(name).replaceFirst("perf(mpi)?$", "");
        return KNOWN.stream()
                .filter(known -> letters(known.label()).equals(wanted))
                .findFirst();
    }

    public static Collective named(String name) {
        return find(name).orElseGet(() -> Named.find("collective", name, KNOWN));
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }
}
