package collbench.core.result;

/** A job's ranks, divided into groups that run at once. Each has {@code size} ranks that are {@code stride} apart. */
public record Groups(int size, int stride) {
    /** The pattern repeats after so many ranks, so the job must be a multiple of it. */
    public int span() {
        return size * stride;
    }

    /** A number that the ranks of one group share. */
    public int of(int rank) {
        return rank / span() * stride + rank % stride;
    }

    @Override
    public String toString() {
        return "in groups of " + size + (stride == 1 ? "" : ", " + stride + " apart");
    }
}
