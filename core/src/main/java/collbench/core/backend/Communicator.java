package collbench.core.backend;

import collbench.core.collective.Call;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import collbench.core.result.LibraryChoice;
import collbench.core.result.Network;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One thread's share of a group of ranks. Lists of calls have one entry for each of its members, in order. */
public interface Communicator extends AutoCloseable {
    /** The number of ranks in the group. */
    int size();

    List<Member> members();

    /** The transport really in use. */
    String transport();

    /**
     * What has carried this thread's data so far, by the library's own account. The whole group calls it together, and
     * {@link #transport} is up to date afterwards.
     */
    default Network network() {
        return Network.UNKNOWN;
    }

    /** The start-up is over, and {@link #network} has been asked. */
    default void beginMeasuring() {}

    /**
     * Another communicator of the same ranks, if the vendor's own tests set the library up differently for this
     * collective. It lives as long as this one. The whole group calls it together.
     */
    default Optional<Communicator> dedicatedTo(Collective collective) {
        return Optional.empty();
    }

    /**
     * Whether {@link #choiceIn} can learn anything of this collective. Only the thread of rank 0 need know.
     *
     * @param atRisk even if asking could upset the library
     */
    default boolean tellsChoice(Collective collective, boolean atRisk) {
        return false;
    }

    /**
     * Runs {@code calling}, which is not timed, and gives what the library chose for the first collective in it. Only
     * the thread of rank 0 calls this, while the other threads of its process do nothing but that collective. The
     * next call of the library may take longer, and must not be timed.
     */
    default Optional<LibraryChoice> choiceIn(Runnable calling) {
        calling.run();
        return Optional.empty();
    }

    /** Library names and versions, for the result. */
    Map<String, String> libraries();

    /** Why the library's own call cannot do this, if it cannot. */
    Optional<String> refusal(Workload work);

    /** The library's own collective. */
    Operation prepare(List<Call> calls);

    Transfers transfers();

    /** Waits until everything issued is complete. This is the timed path: it polls, and must not allocate. */
    void await();

    /** Where the workload lies in a member's two buffers. */
    default Call call(Workload work, int local, long sendBuffer, long receiveBuffer, int slots) {
        return Call.on(work, members().get(local).rank(), sendBuffer, receiveBuffer, slots);
    }

    /** A buffer for each member, registered with the library if that was asked for. The whole group calls it together. */
    default List<Allocation> allocate(long bytes) {
        return members().stream().map(member -> member.memory().allocate(bytes)).toList();
    }

    /** Times single operations. A library that runs on a stream uses the device's clock. */
    default Stopwatch stopwatch() {
        return new HostStopwatch(this);
    }

    /** Records what {@code issuing} issues, without running it, as an operation that replays it; see {@code GRAPHS}. */
    default Operation capture(Runnable issuing) {
        throw new UnsupportedOperationException("this backend has no graphs");
    }

    @Override
    default void close() {}
}
