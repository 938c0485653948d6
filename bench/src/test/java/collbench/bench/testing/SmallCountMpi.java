package collbench.bench.testing;

import collbench.mpi.MpiBackend;

/** Real MPI that treats a few thousand elements as too many for one call, to reach the code for huge messages cheaply. */
public final class SmallCountMpi extends MpiBackend {
    public SmallCountMpi() {
        super(2999);
    }

    @Override
    public String label() {
        return "small-count-mpi";
    }
}
