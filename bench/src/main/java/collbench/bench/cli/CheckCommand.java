package collbench.bench.cli;

import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.History;
import collbench.bench.analysis.HistoryLoader;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.RunSummary;
import collbench.bench.engine.Crashes;
import collbench.bench.report.JUnitXml;
import collbench.bench.report.PrometheusText;
import collbench.bench.report.VerdictText;
import collbench.bench.results.AtomicFile;
import collbench.bench.results.HistoryFolder;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        sortOptions = false,
        description = "Judges a run by earlier runs of the same set-up. Exits 0 for a pass or an improvement, 1 for a"
                + " regression or a failed run, 5 with too little history, and 7 for wrong data.")
final class CheckCommand implements Callable<ExitStatus> {
    @Parameters(paramLabel = "RUN", description = "A result file or a log.")
    private Path file = Path.of("");

    @Option(names = "--history", paramLabel = "DIR", description = "The folder of earlier runs.")
    private @Nullable Path history;

    @Option(names = "--record", description = "Add the run to the history, whatever its verdict.")
    private boolean record;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Save the verdict as JUnit (.xml) or for Prometheus (.prom). Repeatable.")
    private List<Path> outputs = new ArrayList<>();

    @Mixin
    private VerdictOptions options = new VerdictOptions();

    @Mixin
    private InputOptions input = new InputOptions();

    private List<Judgement> judged = List.of();

    @Override
    public ExitStatus call() {
        Flags.refuseIf(history == null && (record || !options.hasFloors()), "check needs --history DIR");
        for (Path output : outputs) {
            Flags.refuseIf(
                    !output.toString().matches("(?is).*\\.(xml|prom)"),
                    "--output " + output + ": the name must end in .xml or .prom");
            AtomicFile.checkWritable(output);
        }
        try {
            judge();
            if (input.out().checkError()) {
                throw Main.standardOutputFailed();
            }
            outputs.forEach(output -> save(output, judged));
        } catch (RuntimeException | Error failure) {
            saveFailure((failure instanceof BenchException known ? known : Crashes.explain(failure)).getMessage());
            throw failure;
        }
        return CheckStatus.worstOf(judged).exitStatus();
    }

    private void judge() {
        List<RunResult> runs = input.readSweeps(file);
        List<RunGroup> groups = options.groups(file, runs);
        if (history == null) {
            judgeAndPrint(groups, Judgement::withoutHistory);
            return;
        }
        HistoryFolder folder = new HistoryFolder(history);
        if (record) {
            folder.create();
        }
        History past = HistoryLoader.load(folder, input.hints(), options.match(), input::warn);
        Path place = folder.placeOf(file, runs);
        judgeAndPrint(groups, night -> past.judge(night, place).getLast());
        if (record) {
            input.out().println("Recorded as " + folder.record(file, runs));
        }
    }

    private void judgeAndPrint(List<RunGroup> groups, Function<RunSummary, Judgement> judge) {
        judged = groups.stream()
                .map(group -> options.withFloors(judge.apply(HistoryLoader.summary(group)), groups))
                .sorted(Comparator.comparing(Judgement::verdict).reversed())
                .toList();
        input.out().print(judged.stream().map(VerdictText::of).collect(Collectors.joining("\n")));
    }

    /** Neither last night's pass nor tonight's may stay on the dashboard. */
    private void saveFailure(String reason) {
        List<Judgement> failed = judged.isEmpty()
                ? List.of(Judgement.ofNoRun(file, reason, Instant.now()))
                : judged.stream().map(judgement -> judgement.failedBy(reason)).toList();
        for (Path output : outputs) {
            try {
                save(output, failed);
            } catch (BenchException unwritable) {
                if (!unwritable.getMessage().equals(reason)) {
                    input.warn(unwritable.getMessage());
                }
            }
        }
    }

    private static void save(Path output, List<Judgement> judgements) {
        AtomicFile.write(
                output,
                output.toString().matches("(?is).*\\.xml")
                        ? out -> JUnitXml.write(judgements, out)
                        : out -> PrometheusText.write(judgements, out));
    }
}
