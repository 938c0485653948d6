package collbench.core.backend;

import java.lang.invoke.VarHandle;

/**
 * A sign of life from a long batch. The count is a plain field, since it is written in timed code: a reader needs only to
 * see it move, and every operation holds a native call or a fence that no store can be delayed past.
 */
public final class Pulse {
    private long beats;

    public void beat() {
        beats++;
    }

    public long beats() {
        VarHandle.acquireFence();
        return beats;
    }
}
