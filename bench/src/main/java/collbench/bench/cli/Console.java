package collbench.bench.cli;

import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.results.NcclTable;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.util.List;

/** What any run prints on standard output: its own lines, and at the end whether it failed. */
class Console implements RunListener {
    final NcclTable table;
    private volatile boolean measuring;
    private volatile boolean broken;

    Console(NcclTable.Columns columns) {
        this.table = new NcclTable(System.out, columns);
    }

    @Override
    public void event(RunEvent event) {
        measuring |= event instanceof RunEvent.Measuring;
        if (event instanceof RunEvent.Line(String text)) {
            System.out.println(text);
        }
        requireReader();
    }

    @Override
    public void points(List<Point> points) {
        requireReader();
    }

    @Override
    public void ending(RunResult result) {
        requireReader();
    }

    /** Parsers of nccl-tests' logs know a failed run by this line. */
    @Override
    public void finished(RunResult result) {
        result.allFindings().stream().findFirst().ifPresent(finding -> {
            switch (finding.kind()) {
                case SLOW, NOT_JUDGED, BAD_INPUT -> {}
                case WRONG_DATA -> table.failure("wrong data");
                case BELOW_MIN_BW -> table.failure("too slow for NCCL_TESTS_MIN_BW");
                default -> {
                    // A refusal before any output is no failed table.
                    if (measuring || finding.kind() == Finding.Kind.TIMEOUT) {
                        table.failure(finding.text());
                    }
                }
            }
        });
    }

    /** Otherwise an endless run would outlive the {@code head} that it was piped into. */
    final void requireReader() {
        if (!broken && System.out.checkError()) {
            broken = true;
            throw Main.standardOutputFailed();
        }
    }
}
