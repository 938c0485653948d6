package collbench.bench.results;

import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.result.Point;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which collectives could have printed a table that does not name its own. */
final class Inference {
    /** Bandwidths are printed with two decimals, or with four digits where they are large. */
    private static final double ROUNDING_GB_S = 0.016;

    private static final double ROUNDING_SHARE = 0.002;

    private static final int MAX_RANKS_OF_PROCESS = 1024;

    private Inference() {}

    /** {@code ranks} are those of one group, if known. With no points, every collective is a candidate. */
    static List<String> candidates(List<Point> points, @Nullable Integer ranks) {
        return Collectives.ALL.stream()
                .filter(collective -> points.stream().allMatch(point -> fits(collective, point, ranks)))
                .filter(collective -> fitsChecks(collective, points))
                .map(Collective::label)
                .toList();
    }

    /**
     * {@code ofProcess} if the bandwidths show that one process was the whole job, and otherwise null. A second process
     * would have changed the bus factor of most collectives.
     */
    static @Nullable Integer confirmedRanks(List<Point> points, @Nullable String collective, int ofProcess) {
        if (ofProcess < 1 || ofProcess > MAX_RANKS_OF_PROCESS) {
            return null;
        }
        List<String> alone = candidates(points, ofProcess).stream()
                .filter(name -> collective == null || name.equals(collective))
                .toList();
        return !alone.isEmpty() && Collections.disjoint(alone, candidates(points, 2 * ofProcess)) ? ofProcess : null;
    }

    /** Whether a message is one block for each rank, so that the table's count is less than its size. */
    static boolean isMadeOfBlocks(Collective collective) {
        int elements = 1024;
        return collective.count(elements, DataType.FLOAT, 2) < elements;
    }

    private static boolean fits(Collective collective, Point point, @Nullable Integer ranks) {
        boolean showsOp = !point.op().equals("none");
        boolean mayShowOp = collective.opLabel(ReduceOp.SUM).equals(ReduceOp.SUM.label());
        if ((showsOp ? !mayShowOp : collective.reduces()) || collective.rooted() != (point.root() >= 0)) {
            return false;
        }
        boolean showsBlocks = point.bytesPerRank() < point.bytes();
        if (ranks == null) {
            // A lone rank's block is the whole message, but then nothing crosses the bus.
            boolean maybeAlone = !showsBlocks && (point.busbwGbS() == null || point.busbwGbS() == 0);
            return maybeAlone || showsBlocks == isMadeOfBlocks(collective);
        }
        if (ranks > 1 && point.bytes() > 0 && showsBlocks != isMadeOfBlocks(collective)) {
            return false;
        }
        if (point.algbwGbS() == null || point.busbwGbS() == null || point.algbwGbS() >= 1e5) {
            return true; // From there on the column holds one digit and an exponent.
        }
        double expected = point.algbwGbS() * collective.busFactor(ranks);
        return Math.abs(expected - point.busbwGbS()) <= ROUNDING_GB_S + ROUNDING_SHARE * expected;
    }

    /** nccl-tests leaves the in-place half unchecked for exactly those collectives that cannot run in place. */
    private static boolean fitsChecks(Collective collective, List<Point> points) {
        boolean checksRan = points.stream().anyMatch(point -> !point.inPlace() && point.wrong() != null);
        return !checksRan
                || points.stream()
                        .filter(Point::inPlace)
                        .allMatch(point -> (point.wrong() != null) == collective.checkedInPlace());
    }
}
