package collbench.bench.cli;

import collbench.bench.analysis.History;
import collbench.bench.analysis.HistoryLoader;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.RunSummary;
import collbench.bench.results.HistoryFolder;
import collbench.bench.results.ResultFiles;
import collbench.core.ExitStatus;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "accept", sortOptions = false, description = "Makes a run's level the new normal for its set-up.")
final class AcceptCommand implements Callable<ExitStatus> {
    @Parameters(paramLabel = "RUN", description = "A result file or a log.")
    private Path file = Path.of("");

    @Option(names = "--history", paramLabel = "DIR", required = true, description = "The folder of earlier runs.")
    private Path history = Path.of("");

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why; later verdicts show it.")
    private String reason = "";

    @Mixin
    private InputOptions input = new InputOptions();

    @Override
    public ExitStatus call() {
        Flags.refuseIf(reason.isBlank(), "--reason must say why this level is accepted");
        String name = ResultFiles.nameOf(file);
        List<RunResult> given = input.readSweeps(file);
        Flags.refuseIf(RunGroup.areRetests(given), name + " is a retest of a few sizes; accept its night");
        HistoryFolder folder = new HistoryFolder(history);
        History past = HistoryLoader.load(folder, input.hints(), List.of(), input::warn);
        List<RunResult> runs = asRecorded(given, past);
        for (RunGroup group : RunGroup.merge(file, runs, List.of())) {
            Flags.refuseIf(
                    !group.failures().isEmpty(), name + " cannot be accepted: " + String.join("; ", group.failures()));
            Flags.refuseIf(
                    past.isInTheFuture(HistoryLoader.summary(group)),
                    name + " cannot be accepted: it is dated in the future, so no run would be judged against it");
            if (past.nightsOf(group.setup()).isEmpty()) {
                input.warn(history + " has no run of this set-up yet (" + group.setup() + ")");
            }
        }
        Path saved = folder.accept(file, runs, reason, Instant.now());
        input.out().println("Later runs of this set-up are judged against " + name + ". To undo that, remove " + saved);
        return ExitStatus.OK;
    }

    /** With the night's retests, or a fluke of its first launch would become the norm. */
    private List<RunResult> asRecorded(List<RunResult> runs, History past) {
        RunSummary night =
                HistoryLoader.summary(RunGroup.merge(file, runs, List.of()).getFirst());
        return past.recorded(night)
                .filter(recorded -> recorded.tellsMoreThan(night))
                .map(recorded -> input.readSweeps(recorded.file()))
                .orElse(runs);
    }
}
