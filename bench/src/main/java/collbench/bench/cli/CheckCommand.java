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
import collbench.bench.results.ResultFiles;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        sortOptions = false,
        description = "Judges a run by earlier runs of the same set-up. Exits 0 for a pass or an improvement, 1 for a"
                + " regression or a failed run, 5 if it cannot tell or has too little history, and 7 for wrong data.")
final class CheckCommand implements Callable<ExitStatus> {
    /** {@code recording} adds the run to the history, if that was asked for, and says where it lies. */
    private record Verdicts(List<Judgement> judgements, List<String> warnings, Optional<Supplier<Path>> recording) {}

    @Parameters(paramLabel = "RUN", description = "A result file or a log; - for standard input.")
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
    private RetestOptions retests = new RetestOptions();

    @Mixin
    private VerdictOptions options = new VerdictOptions();

    @Mixin
    private InputOptions input = new InputOptions();

    @Override
    public ExitStatus call() {
        Flags.refuseIf(history == null && (record || !options.hasFloors()), "check needs --history DIR");
        for (Path output : outputs) {
            Flags.refuseIf(
                    !output.toString().matches("(?is).*\\.(xml|prom)"),
                    "--output " + output + ": the name must end in .xml or .prom");
            AtomicFile.checkWritable(output);
        }
        retests.checkWritable();
        Verdicts verdicts = orFail(this::judge, List.of());
        return orFail(() -> conclude(verdicts), verdicts.judgements);
    }

    private Verdicts judge() {
        List<RunResult> given = input.readSweeps(file);
        Flags.refuseIf(
                RunGroup.areRetests(given), file + " is a retest; check its night, and give this one with --retest");
        RetestOptions.Night tonight = retests.night(given, input);
        List<RunResult> runs = tonight.runs();
        List<RunResult> again = tonight.retests();
        List<RunGroup> groups = options.groups(
                file, Stream.concat(runs.stream(), again.stream()).toList());
        if (history == null) {
            return new Verdicts(judge(groups, Judgement::withoutHistory), List.of(), Optional.empty());
        }
        HistoryFolder folder = new HistoryFolder(history);
        if (record) {
            folder.create();
        }
        List<String> warnings = new ArrayList<>();
        History past = HistoryLoader.load(folder, input.hints(), options.match(), warnings::add);
        Path place = folder.placeOf(file, runs);
        List<Judgement> judgements =
                judge(groups, night -> past.judge(night, place).getLast());
        judgements.stream()
                .map(Judgement::night)
                .filter(past::isInTheFuture)
                .limit(1)
                .forEach(night -> warnings.add(ResultFiles.nameOf(file) + " is dated in the future, "
                        + Words.minute(night.time()) + "; check that host's clock"));
        List<Path> copies = judgements.stream()
                .flatMap(judgement -> past.recorded(judgement.night()).stream())
                .map(RunSummary::file)
                .toList();
        Supplier<Path> recording =
                () -> copies.size() == groups.size() ? copies.getFirst() : folder.record(file, runs, again);
        return new Verdicts(judgements, warnings, record ? Optional.of(recording) : Optional.empty());
    }

    private List<Judgement> judge(List<RunGroup> groups, Function<RunSummary, Judgement> judge) {
        return groups.stream()
                .map(group -> options.withFloors(judge.apply(HistoryLoader.summary(group)), groups))
                .sorted(Comparator.comparing(Judgement::verdict).reversed())
                .toList();
    }

    private ExitStatus conclude(Verdicts verdicts) {
        List<Judgement> judgements = verdicts.judgements;
        if (retests.askForAnother(judgements)) {
            return CheckStatus.CANNOT_TELL.exitStatus();
        }
        verdicts.warnings.forEach(input::warn);
        input.out().print(judgements.stream().map(VerdictText::of).collect(Collectors.joining("\n")));
        verdicts.recording.ifPresent(recording -> input.out().println("Recorded as " + recording.get()));
        if (input.out().checkError()) {
            throw Main.standardOutputFailed();
        }
        outputs.forEach(output -> save(output, judgements));
        return CheckStatus.worstOf(judgements).exitStatus();
    }

    private <T> T orFail(Supplier<T> step, List<Judgement> soFar) {
        try {
            return step.get();
        } catch (RuntimeException | Error failure) {
            saveFailure(
                    soFar, (failure instanceof BenchException known ? known : Crashes.explain(failure)).getMessage());
            throw failure;
        }
    }

    /** Neither last night's pass nor tonight's may stay on the dashboard. */
    private void saveFailure(List<Judgement> judged, String reason) {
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
