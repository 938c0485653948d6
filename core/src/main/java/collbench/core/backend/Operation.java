package collbench.core.backend;

import java.util.Optional;

/** A collective that is ready to be issued, again and again, for all the ranks that one thread drives. */
public interface Operation extends AutoCloseable {
    /**
     * Starts it once, on the buffers of rotation slot {@code slot}. It is complete after {@link Communicator#await}.
     * This is the timed path: it must not allocate.
     */
    void issue(int slot);

    /** Issues it so many times back to back, rotating from slot 0. An operation of one call has a tighter loop. */
    default void issueMany(int times, int slots, Pulse pulse) {
        for (int i = 0, slot = 0; i < times; i++, slot = nextSlot(slot, slots)) {
            issue(slot);
            pulse.beat();
        }
    }

    /** Without a branch: one that the warm-up never took would throw the compiled code away at a larger size. */
    static int nextSlot(int slot, int slots) {
        return (slot + 1) & ((slot + 1 - slots) >> 31);
    }

    /** Opens a group of issues that the library may fuse ({@code -m}). */
    default void beginGroup() {}

    default void endGroup() {}

    /** What a reader of the figure must know about how it was made, such as "reduced in chunks". */
    default Optional<String> note() {
        return Optional.empty();
    }

    /** The one C call that {@link #issue} amounts to, if it is one and it blocks, so that a C loop can make it too. */
    default Optional<NativeCall> nativeCall() {
        return Optional.empty();
    }

    /** Only after {@link Communicator#await}. */
    @Override
    default void close() {}
}
