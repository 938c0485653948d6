package collbench.core.algorithm;

import collbench.core.Named;
import collbench.core.backend.Communicator;
import collbench.core.backend.Operation;
import collbench.core.collective.Call;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import java.util.List;
import java.util.Optional;

/** A way to carry out collectives: the library's own call, or one of ours. */
public interface Algorithm extends Named {
    /** Whether it implements the collective at all. */
    boolean serves(Collective collective);

    /** Why it cannot do this workload on this communicator, if it cannot. It never falls back in silence. */
    default Optional<String> refusal(Communicator communicator, Workload work) {
        return Optional.empty();
    }

    /** The whole group calls it together. */
    Operation prepare(Communicator communicator, List<Call> calls);
}
