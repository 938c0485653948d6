package collbench.core.data;

import java.util.HashMap;
import java.util.Map;

/**
 * Inputs whose reduction is exact in any order, in every type and at any rank count.
 *
 * <p>Only a few ranks contribute to each element, few enough that no partial result is rounded; the others hold the
 * neutral value. The window of contributors moves on with each element, so every rank has its turn within
 * {@code ranks} elements, and a lost contribution then shows.
 */
final class ReductionData implements TestData {
    private static final int LADDER_STEPS = 8;

    private final DataType type;
    private final Codec codec;
    private final ReduceOp op;
    private final int ranks;
    private final int period;
    private final int sumLimit;
    private final int contributors;
    private final Map<Integer, Pattern> patterns = new HashMap<>();

    ReductionData(DataType type, Codec codec, ReduceOp op, int ranks, int period) {
        this.type = type;
        this.codec = codec;
        this.op = op;
        this.ranks = ranks;
        this.period = period;
        // Half of the range that is exact, so that a doubled contribution is not rounded or saturated away.
        this.sumLimit = codec instanceof FloatCodec format ? 1 << Math.min(format.mantissaBits(), 10) : 63;
        this.contributors = Math.min(ranks, mostContributors());
    }

    @Override
    public Pattern of(int source) {
        return patterns.computeIfAbsent(
                source, _ -> Pattern.of(type, period, i -> source == REDUCED ? result(i) : input(source, i)));
    }

    private int mostContributors() {
        return switch (op) {
            case MIN, MAX -> 1;
            case PROD -> 3;
            case AVG -> codec instanceof FloatCodec ? (reciprocalIsSubnormal() ? 1 : 2) : 16;
            case SUM -> Math.min(16, sumLimit / 2);
        };
    }

    private long input(int rank, int index) {
        int position = Math.floorMod(rank - (long) index * contributors, ranks);
        return switch (op) {
            case MIN, MAX -> ladder(position == 0 ? winningStep(index) : draw(index, rank + 1, winningStep(index)));
            case PROD -> codec.encode(position < contributors ? factor(index, position) : 1);
            case SUM, AVG -> codec.encode(position < contributors ? term(index, position) : 0);
        };
    }

    private long result(int index) {
        if (op == ReduceOp.MIN || op == ReduceOp.MAX) {
            return ladder(winningStep(index));
        }
        double total = op == ReduceOp.PROD ? 1 : 0;
        for (int position = 0; position < contributors; position++) {
            total = op == ReduceOp.PROD ? total * factor(index, position) : total + term(index, position);
        }
        return codec.encode(op == ReduceOp.AVG ? total / ranks : total);
    }

    /**
     * NCCL averages floats by scaling each input with a rounded 1/ranks; others divide the sum. The two agree to the
     * bit on one or two equal powers of two, and where 1/ranks is subnormal, on a single 1.
     */
    private int term(int index, int position) {
        if (op == ReduceOp.AVG && codec instanceof FloatCodec) {
            return reciprocalIsSubnormal() ? 1 : 1 << draw(index, 0, 4);
        }
        return 1 + draw(index, position, sumLimit / contributors);
    }

    private boolean reciprocalIsSubnormal() {
        return codec instanceof FloatCodec format && 1.0 / ranks < format.smallestNormal();
    }

    /** At most one factor is 3: two mantissa bits cannot hold 9. */
    private static int factor(int index, int position) {
        return position == 0 ? 2 + draw(index, position, 2) : 2;
    }

    private static int winningStep(int index) {
        return 1 + draw(index, 0, LADDER_STEPS - 1);
    }

    /** Values in the order in which they win. Half have the top bit set, to catch a mix-up of signed and unsigned. */
    private long ladder(int step) {
        int ascending = op == ReduceOp.MAX ? step : LADDER_STEPS - 1 - step;
        int centred = ascending - LADDER_STEPS / 2;
        if (codec instanceof IntegerCodec integer && !integer.signed()) {
            return (1L << (integer.widthBits() - 1)) + centred;
        }
        return codec.encode(centred < 0 ? centred : centred + 1);
    }

    /** A fixed, scattered choice from 0 to {@code bound} - 1. */
    private static int draw(int index, int stream, int bound) {
        long hash = (index + 1L) * 0x9E3779B97F4A7C15L + stream * 0xC2B2AE3D27D4EB4FL;
        hash = (hash ^ (hash >>> 32)) * 0xD6E8FEB86659FD93L;
        return (int) ((hash >>> 33) % bound);
    }
}
