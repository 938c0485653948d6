package collbench.core.collective;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;

/**
 * One collective operation, as it is on every rank of a group.
 *
 * @param op means nothing unless the collective reduces
 * @param root means nothing unless the collective is rooted
 * @param count the table's {@code count}: see {@link Collective#count}
 */
public record Workload(
        Collective collective, DataType type, ReduceOp op, int root, long count, int ranks, boolean inPlace) {
    public long sendCount() {
        return collective.sendCount(this);
    }

    public long receiveCount() {
        return collective.receiveCount(this);
    }

    /** The table's {@code size}, and the distance by which buffers rotate. */
    public long bytes() {
        return Math.max(sendCount(), receiveCount()) * type.bytes();
    }

    public double algbwGbS(double timeUs) {
        return (double) collective.movedBytes(this) / timeUs / 1e3;
    }

    public double busbwGbS(double timeUs) {
        return algbwGbS(timeUs) * collective.busFactor(ranks);
    }

    public Workload withCount(long newCount) {
        return new Workload(collective, type, op, root, newCount, ranks, inPlace);
    }

    public Workload withInPlace(boolean newInPlace) {
        return new Workload(collective, type, op, root, count, ranks, newInPlace);
    }
}
