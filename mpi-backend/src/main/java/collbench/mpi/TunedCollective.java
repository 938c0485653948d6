package collbench.mpi;

import collbench.core.backend.Tuner.Target;
import collbench.core.collective.AllGather;
import collbench.core.collective.AllReduce;
import collbench.core.collective.AllToAll;
import collbench.core.collective.Broadcast;
import collbench.core.collective.Collective;
import collbench.core.collective.Reduce;
import collbench.core.collective.ReduceScatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The collectives of Open MPI's coll/tuned that can safely have rules by size, with their numbers in a rules file. */
enum TunedCollective {
    ALLGATHER(0),
    ALLREDUCE(2),
    ALLTOALL(3),
    BCAST(7),
    REDUCE(11),
    REDUCE_SCATTER(12),
    REDUCE_SCATTER_BLOCK(13);

    private final int id;

    TunedCollective(int id) {
        this.id = id;
    }

    static Optional<TunedCollective> withId(long id) {
        return Arrays.stream(values()).filter(one -> one.id == id).findFirst();
    }

    static TunedCollective of(Target target) {
        return Arrays.stream(values())
                .filter(one -> one.target().equals(target))
                .findFirst()
                .orElseThrow();
    }

    static List<TunedCollective> of(Collective collective) {
        return Arrays.stream(values())
                .filter(one -> one.target().collective().equals(collective))
                .toList();
    }

    int id() {
        return id;
    }

    Target target() {
        Collective collective = switch (this) {
            case ALLGATHER -> new AllGather();
            case ALLREDUCE -> new AllReduce();
            case ALLTOALL -> new AllToAll();
            case BCAST -> new Broadcast();
            case REDUCE -> new Reduce();
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> new ReduceScatter();
        };
        return new Target(collective.label() + (this == REDUCE_SCATTER_BLOCK ? "_block" : ""), collective);
    }

    /** The parameter that forces an algorithm. Those of its settings begin with it. */
    String variable() {
        return "coll_tuned_" + name().toLowerCase(Locale.ROOT) + "_algorithm";
    }

    /** Open MPI numbers them from 1, and a new version adds to the end. */
    String algorithm(int number) {
        List<String> names = List.of(algorithms().split(" "));
        return number <= names.size() ? names.get(number - 1) : "algorithm_" + number;
    }

    /** Each of the first so many algorithms, and those that can cut a message into segments with several sizes of them. */
    List<TunedAlgorithm> candidates(int algorithms) {
        return IntStream.rangeClosed(1, algorithms)
                .boxed()
                .flatMap(number -> segmentSizes(number)
                        .map(bytes -> new TunedAlgorithm(this, number, TunedAlgorithm.USUAL_FANOUT, bytes, 0)))
                .toList();
    }

    boolean segments(int number) {
        return switch (this) {
            case BCAST -> number >= 2 && number <= 7;
            case REDUCE -> number >= 2 && number <= 6;
            case ALLREDUCE -> number == 5;
            default -> false;
        };
    }

    /** The built-in choice avoids these for a non-commutative operation, but a rule is followed blindly. */
    boolean commutativeOnly(int number) {
        return switch (this) {
            case ALLREDUCE -> number == 4 || number == 5;
            case REDUCE -> number >= 2 && number <= 5;
            case REDUCE_SCATTER -> number == 2 || number == 3;
            default -> false;
        };
    }

    private Stream<Integer> segmentSizes(int number) {
        if (!segments(number)) {
            return Stream.of(0);
        }
        // Without segments, the segmented ring is the plain one. UCX sends 8 KiB through shared memory in one piece.
        return this == ALLREDUCE ? Stream.of(128 << 10, 1 << 20) : Stream.of(0, 8 << 10, 64 << 10, 256 << 10);
    }

    private String algorithms() {
        return switch (this) {
            case ALLGATHER -> "linear bruck recursive_doubling ring neighbor two_proc sparbit";
            case ALLREDUCE -> "basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner";
            case ALLTOALL -> "linear pairwise modified_bruck linear_sync two_proc";
            case BCAST ->
                "basic_linear chain pipeline split_binary_tree binary_tree binomial knomial scatter_allgather"
                        + " scatter_allgather_ring";
            case REDUCE -> "linear chain pipeline binary binomial in-order_binary rabenseifner";
            case REDUCE_SCATTER -> "non-overlapping recursive_halving ring butterfly";
            case REDUCE_SCATTER_BLOCK -> "basic_linear recursive_doubling recursive_halving butterfly";
        };
    }
}
