package collbench.mpi;

import collbench.core.backend.Operation;
import collbench.core.collective.Workload;
import java.util.Optional;

/** A way to call MPI from Java, on one communicator. */
interface MpiBinding {
    /** What this binding lacks beyond what MPI lacks. */
    Optional<String> refusal(Workload work);

    /** Empty if the binding has no such call. */
    Optional<Operation> bind(MpiCall call, long strideBytes, int slots);

    void startSend(long address, int bytes, int peer);

    void startReceive(long address, int bytes, int peer);

    /** Completes all the sends and receives that were started. */
    void waitAll();
}
