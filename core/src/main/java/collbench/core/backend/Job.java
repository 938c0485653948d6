package collbench.core.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How the members of a job (processes, or the worker threads of all processes) agree and gather results. Every member
 * calls each method that communicates, in the same order.
 */
public interface Job {
    enum Fold {
        SUM,
        MAX
    }

    int member();

    int size();

    /** It may lie in a timed region ({@code -z 1}), so it allocates nothing. */
    void barrier();

    /** The one C call that {@link #barrier} amounts to, if it is one, so that a C loop can make it too. */
    default Optional<NativeCall> nativeBarrier() {
        return Optional.empty();
    }

    /** Leaves every member with the fold, element by element, of all members' values. */
    void allReduce(long[] values, Fold fold);

    /** Gives member 0 everybody's bytes in member order, and the others an empty list. */
    List<byte[]> gather(byte[] mine);

    /** Gives everybody the bytes of member 0. */
    byte[] broadcast(byte[] mine);

    /** The members that gave the same colour, in their order. The threads of one process give the same colour. */
    Job split(int colour);

    /** The members on this host. */
    Job node();

    /**
     * Frees a job that {@link #split} or {@link #node} made, which must not be used afterwards. Every member calls it
     * together. The world's does nothing.
     */
    default void free() {}

    /** One object for all the threads of this process, made by the first of them. */
    default <T> T shareInProcess(Supplier<T> maker) {
        return maker.get();
    }

    /** Gives everybody everybody's value, in member order. */
    default long[] allGather(long mine) {
        long[] values = new long[size()];
        values[member()] = mine;
        allReduce(values, Fold.SUM);
        return values;
    }

    default long max(long mine) {
        long[] values = {mine};
        allReduce(values, Fold.MAX);
        return values[0];
    }

    /** Runs {@code step} on every member. If it fails on any, it fails on all, with the lowest one's message. */
    default void together(Runnable step) {
        Optional<String> failure = Optional.empty();
        try {
            step.run();
        } catch (BenchException e) {
            failure = Optional.of(e.getMessage());
        }
        failIfAny(failure);
    }

    /** Fails on every member if any has a reason, with that of the lowest. */
    default void failIfAny(Optional<String> reason) {
        first(reason).ifPresent(message -> {
            throw BenchException.badEnvironment(message);
        });
    }

    /** Gives everybody the text of the lowest member that has one. */
    default Optional<String> first(Optional<String> mine) {
        long speaker = -max(mine.isPresent() ? -member() : -size());
        if (speaker == size()) {
            return Optional.empty();
        }
        List<byte[]> texts = gather(speaker == member() ? mine.orElseThrow().getBytes(UTF_8) : new byte[0]);
        return Optional.of(new String(broadcast(texts.isEmpty() ? new byte[0] : texts.get((int) speaker)), UTF_8));
    }
}
