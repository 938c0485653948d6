package collbench.mpi;

import collbench.core.data.DataType;
import java.util.List;

/**
 * A call of an MPI collective, described apart from any binding.
 *
 * @param arguments those of the C function, less the communicator: a {@code RotatingBuffer}, an {@code Elements}, a
 *     {@code ReduceOp}, an {@code Integer}, an {@code int[]}, or a {@code Special}
 */
record MpiCall(String function, List<Object> arguments) {
    /** {@code MPI_IN_PLACE}, and {@code MPI_STATUS_IGNORE}, which follows the communicator. */
    enum Special {
        IN_PLACE,
        NO_STATUS
    }

    /** A buffer that rotates. */
    record RotatingBuffer(long address, long bytes) {}

    /** A datatype of {@code count} elements: a predefined one if that is 1, else a derived one. */
    record Elements(DataType type, long count) {}

    static MpiCall of(String function, Object... arguments) {
        return new MpiCall(function, List.of(arguments));
    }
}
