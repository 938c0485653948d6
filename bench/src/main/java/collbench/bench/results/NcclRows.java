package collbench.bench.results;

import collbench.bench.results.LogLines.Line;
import collbench.core.result.Point;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The body of one nccl-tests table. Debug messages, and terminals that wrap, cut its rows into pieces. */
final class NcclRows {
    /** Far more than the cells of a row. */
    private static final int MAX_ROW_CHARS = 2000;

    private final ParsedRun draft;
    private NcclColumns columns;
    private long headingLine;

    /** A row that waits for its rest. */
    private @Nullable Line unfinished;

    NcclRows(ParsedRun draft, NcclColumns columns, long headingLine) {
        this.draft = draft;
        this.columns = columns;
        this.headingLine = headingLine;
    }

    boolean has(String column) {
        return columns.has(column);
    }

    /** Returns whether the line is a part of the table. */
    boolean accept(Line line) {
        String text = line.text();
        if (NcclColumns.startsRow(text)) {
            close();
            hold(line);
        } else if (unfinished != null
                && NcclColumns.continuesRow(text)
                && unfinished.text().length() < MAX_ROW_CHARS) {
            // A terminal may have wrapped the line within a number.
            String apart = unfinished.text() + " " + text;
            String joined = unfinished.text() + text;
            boolean withinNumber =
                    !isWhole(columns.read(apart)) && NcclColumns.startsRow(joined) && isWhole(columns.read(joined));
            hold(unfinished.with(withinNumber ? joined : apart));
        } else if (NcclColumns.isFiguresAlone(text)) {
            draft.warnOfDamagedRow(line.number());
        } else {
            return line.number() == headingLine + 1 && continueHeading(text);
        }
        return true;
    }

    /** Takes what there is of an unfinished row. */
    void close() {
        if (unfinished != null) {
            draft.rows.addAll(columns.read(unfinished.text()));
            draft.warnOfDamagedRow(unfinished.number());
            unfinished = null;
        }
    }

    private boolean continueHeading(String text) {
        Optional<NcclColumns> longer = columns.continuedBy(text);
        if (longer.isPresent()) {
            columns = longer.get();
            headingLine++;
            return true;
        }
        return false;
    }

    private void hold(Line row) {
        List<Point.Builder> halves = columns.read(row.text());
        unfinished = isWhole(halves) ? null : row;
        if (unfinished == null) {
            draft.rows.addAll(halves);
        }
    }

    private boolean isWhole(List<Point.Builder> halves) {
        return !halves.isEmpty() && halves.size() == columns.placements();
    }
}
