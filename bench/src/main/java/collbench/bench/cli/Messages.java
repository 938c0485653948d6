package collbench.bench.cli;

import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Skip;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What a run says on standard error: warnings, findings, what it skips, and its progress. */
final class Messages implements RunListener {
    /** {@code locate} has these in its own output. */
    private static final Set<Finding.Kind> SHOWN_ELSEWHERE = Set.of(Finding.Kind.SLOW, Finding.Kind.NOT_JUDGED);

    private final PrintWriter err;
    private final Runnable allowTimeToRead;
    private final ProgressLine progress;
    private Optional<Supplier<RunResult>> soFar = Optional.empty();
    /** A table ends with its tails, which come all at once. */
    private volatile boolean followsTable;

    /** @param allowTimeToRead waits for the reader of standard output */
    Messages(PrintWriter err, Runnable allowTimeToRead) {
        this.err = err;
        this.allowTimeToRead = allowTimeToRead;
        this.progress = new ProgressLine(err, ThisProcess::errorStreamIsTerminal, System::nanoTime);
    }

    @Override
    public void started(Supplier<RunResult> result) {
        soFar = Optional.of(result);
    }

    @Override
    public void points(List<Point> points) {
        followsTable = false;
        progress.clear();
    }

    @Override
    public void event(RunEvent event) {
        progress.clear();
        switch (event) {
            case RunEvent.Measuring _ -> {
                progress.start();
                soFar.ifPresent(result -> listSkipped(result.get().skipped()));
            }
            case RunEvent.Skipped(List<Skip> skips) -> listSkipped(skips);
            case RunEvent.TableEnded _ -> followsTable = true;
            case RunEvent.Advanced advanced -> progress.show(advanced);
            case RunEvent.Crashed(Throwable cause) -> cause.printStackTrace(err);
            default -> {}
        }
    }

    @Override
    public void warning(String text) {
        say("warning: " + text);
    }

    @Override
    public void finding(Finding finding) {
        if (Forwarding.leavesNoTime(finding)) {
            followsTable = false;
        }
        if (!SHOWN_ELSEWHERE.contains(finding.kind())) {
            say(finding.text());
        }
    }

    @Override
    public void ending(RunResult result) {
        progress.clear();
    }

    private void listSkipped(List<Skip> skipped) {
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        skipped.forEach(skip ->
                byReason.computeIfAbsent(skip.reason(), _ -> new ArrayList<>()).add(skip.what()));
        byReason.forEach((reason, what) -> say("skipping " + String.join(", ", what) + ": " + reason));
    }

    private void say(String text) {
        progress.clear();
        if (followsTable) {
            followsTable = false;
            allowTimeToRead.run();
        }
        err.println("collbench: " + text);
    }
}
