package collbench.mpi;

import collbench.core.data.ReduceOp;
import java.util.Optional;

/** What differs between MPI libraries: the values behind mpi.h's names, and how to choose and learn the transport. */
interface MpiImplementation {
    /** The value that C calls {@code MPI_<name>}. */
    long constant(String name);

    long operation(ReduceOp op);

    /** The size of a handle such as {@code MPI_Request}. */
    int handleBytes();

    /** Before MPI starts. What the user has set stays, and the outcome is verified later. */
    void select(String transport);

    /**
     * Does what the library needs before it starts, if it is to move that kind of memory. It can start in any case, so
     * that the ranks can agree on a message.
     *
     * @return why it must not be measured, if it is not as the user asked
     */
    Optional<String> prepare(String memory);

    /** The transport in use, once MPI has started. */
    String transport();

    /** Where to look when another transport is in use than the selected one. */
    String transportAdvice();

    /** A device pointer crashes an MPI that does not know its kind. */
    boolean supports(String gpuMemory);
}
