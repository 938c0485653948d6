package collbench.bench.results;

import static java.util.Objects.requireNonNull;

import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two points that share a row of nccl-tests' table. A run with {@code -O}, or one cut short, may lack one of them. */
record TableRow(@Nullable Point outOfPlace, @Nullable Point inPlace) {
    /** {@code points} are in the order measured: each size out of place, then in place. */
    static List<TableRow> pair(List<Point> points) {
        List<TableRow> rows = new ArrayList<>();
        for (Point point : points) {
            if (!point.inPlace()) {
                rows.add(new TableRow(point, null));
            } else if (!rows.isEmpty() && rows.getLast().inPlace == null) {
                rows.add(new TableRow(rows.removeLast().outOfPlace, point));
            } else {
                rows.add(new TableRow(null, point));
            }
        }
        return rows;
    }

    @Nullable
    Point half(boolean isInPlace) {
        return isInPlace ? inPlace : outOfPlace;
    }

    Point first() {
        return requireNonNull(outOfPlace != null ? outOfPlace : inPlace);
    }
}
