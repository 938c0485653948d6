package collbench.core.direct;

import collbench.core.backend.Operation;
import collbench.core.collective.Workload;
import java.util.List;

/** Where a node's ranks wait for each other, which decides how their passes run. */
interface Rendezvous extends AutoCloseable {
    /** The stages of the node's ranks, by seat, as member {@code local} of this thread sees them. */
    List<Long> stages(int local);

    /** {@code passes} has one entry for each member of this thread. They differ only in their moves. */
    Operation compile(List<Pass> passes, Workload work);

    @Override
    default void close() {}
}
