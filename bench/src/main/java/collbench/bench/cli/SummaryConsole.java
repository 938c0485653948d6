package collbench.bench.cli;

import collbench.bench.results.NcclTable;
import collbench.core.result.RunResult;
import java.util.function.Function;

/** The console of a command that ends with one summary of its result. */
final class SummaryConsole extends Console {
    private final Function<RunResult, String> summary;
    private final boolean marksFailure;
    private boolean told;

    /**
     * @param summary empty for a result that has nothing to show
     * @param marksFailure whether nccl-tests' line for a failed run follows it
     */
    SummaryConsole(Function<RunResult, String> summary, boolean marksFailure) {
        super(NcclTable.Columns.PLAIN);
        this.summary = summary;
        this.marksFailure = marksFailure;
    }

    @Override
    public synchronized void finished(RunResult result) {
        if (!told) {
            String text = summary.apply(result);
            told = !text.isEmpty();
            if (told) {
                Forwarding.undisturbed(result, () -> System.out.print(text));
            }
        }
        if (marksFailure) {
            super.finished(result);
        }
    }
}
