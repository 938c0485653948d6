package collbench.bench.contract;

import collbench.core.collective.AllToAllV;
import collbench.core.collective.Workload;
import collbench.core.data.Codec;
import collbench.core.data.FloatCodec;
import collbench.core.data.ReduceOp;
import java.util.OptionalDouble;

/** Each collective's definition, one element at a time. It shares nothing with the product's own checker. */
record Reference(Workload work, Codec codec, int round) {
    /** Small whole numbers, on a few ranks for each element, so that every type holds the result. */
    double input(int rank, long index) {
        int draw = Math.floorMod(Long.hashCode((index + 131L * rank + 977L * round) * 0x9E3779B97F4A7C15L) >> 8, 7);
        boolean contributes = (rank + index) % Math.ceilDiv(work.ranks(), 4) == 0;
        boolean signed = codec.decode(codec.encode(-1)) < 0;
        if (!work.collective().reduces()) {
            return draw + 1;
        }
        return switch (work.op()) {
            case SUM, AVG -> contributes ? draw % 3 : 0;
            case PROD -> contributes ? 1 + draw % 2 : 1;
            case MIN, MAX -> signed ? draw - 3 : draw;
        };
    }

    /** Element {@code index} of what {@code rank} receives; empty where the collective defines nothing. */
    OptionalDouble output(int rank, long index) {
        long count = work.count();
        int block = (int) (index / Math.max(1, count));
        long within = index - block * count;
        boolean root = rank == work.root();
        return switch (work.collective().label()) {
            case "all_reduce" -> OptionalDouble.of(reduced(index));
            case "reduce" -> root ? OptionalDouble.of(reduced(index)) : OptionalDouble.empty();
            case "reduce_scatter" -> OptionalDouble.of(reduced(rank * count + index));
            case "broadcast" -> OptionalDouble.of(input(work.root(), index));
            case "scatter" -> OptionalDouble.of(input(work.root(), rank * count + index));
            case "all_gather", "hypercube" -> OptionalDouble.of(input(block, within));
            case "gather" -> root ? OptionalDouble.of(input(block, within)) : OptionalDouble.empty();
            case "alltoall" -> OptionalDouble.of(input(block, rank * count + within));
            case "sendrecv" -> OptionalDouble.of(input((rank + work.ranks() - 1) % work.ranks(), index));
            case "alltoallv" -> OptionalDouble.of(unevenlySent(rank, index));
            default -> throw new IllegalArgumentException(work.collective().label());
        };
    }

    /** Only an average of floats may be rounded, since libraries differ in when they divide. */
    boolean agrees(double expected, long actualBits) {
        if (work.collective().reduces() && work.op() == ReduceOp.AVG && codec instanceof FloatCodec format) {
            return Math.abs(codec.decode(actualBits) - expected) <= Math.scalb(expected, 1 - format.mantissaBits());
        }
        return codec.encode(expected) == actualBits;
    }

    private double reduced(long index) {
        double result = input(0, index);
        for (int rank = 1; rank < work.ranks(); rank++) {
            double next = input(rank, index);
            result = switch (work.op()) {
                case SUM, AVG -> result + next;
                case PROD -> result * next;
                case MIN -> Math.min(result, next);
                case MAX -> Math.max(result, next);
            };
        }
        return work.op() == ReduceOp.AVG ? result / work.ranks() : result;
    }

    private double unevenlySent(int rank, long index) {
        int source = 0;
        long position = index;
        while (position >= AllToAllV.share(work, source, rank)) {
            position -= AllToAllV.share(work, source++, rank);
        }
        for (int earlier = 0; earlier < rank; earlier++) {
            position += AllToAllV.share(work, source, earlier);
        }
        return input(source, position);
    }
}
