package collbench.bench.text;

import collbench.core.Sizes;
import collbench.core.result.Cliff;
import collbench.core.result.LibraryChoice;
import collbench.core.result.RunResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every output says of the cliffs that {@code --refine} found. */
public final class CliffWords {
    private static final String NONE =
            "No cliff was found. A jump in time under 25%, or a slow stretch narrower than 13% of its size, may not show.";

    private CliffWords() {}

    /** A line for each cliff, or one that says there is none. Nothing for a run that did not look to its end. */
    public static List<String> of(RunResult run) {
        if (run.cliffs() == null) {
            return List.of();
        }
        return run.cliffs().isEmpty() && run.endTime() != null && run.error() == null
                ? List.of(NONE)
                : run.cliffs().stream().map(CliffWords::line).toList();
    }

    public static String line(Cliff cliff) {
        return "Cliff: " + of(cliff);
    }

    /** Such as "broadcast (float) is 2.1 times slower at 98 KiB than at 96 KiB: 40 us against 19 us". */
    public static String of(Cliff cliff) {
        String detail = (cliff.algorithm().equals("library") ? "" : cliff.algorithm() + ", ")
                + cliff.type()
                + (cliff.op().equals("none") ? "" : ", " + cliff.op())
                + (cliff.root() < 0 ? "" : ", root " + cliff.root())
                + (cliff.inPlace() ? ", in place" : "");
        return cliff.collective() + " (" + detail + ") is " + Words.change(cliff.ratio()) + " at "
                + Sizes.format(cliff.toBytes()) + " than at " + Sizes.format(cliff.fromBytes()) + ": "
                + side(cliff.toTimeUs(), cliff.toChoice()) + " against " + side(cliff.fromTimeUs(), cliff.fromChoice());
    }

    private static String side(double timeUs, @Nullable LibraryChoice choice) {
        return Words.plain(timeUs) + " us" + (choice == null ? "" : " (" + choice + ")");
    }
}
