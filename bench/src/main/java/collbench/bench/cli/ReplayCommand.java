package collbench.bench.cli;

import collbench.bench.engine.LaunchInfo;
import collbench.bench.engine.Request;
import collbench.bench.engine.measure.Sampling;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.replay.ReplayOptions;
import collbench.bench.experiment.replay.Replayer;
import collbench.bench.report.OutputFiles;
import collbench.bench.report.ReplayTables;
import collbench.bench.results.trace.Examples;
import collbench.bench.results.trace.JobWorkload;
import collbench.bench.results.trace.WorkloadCsv;
import collbench.bench.results.trace.WorkloadFiles;
import collbench.bench.results.trace.WorkloadSummary;
import collbench.core.ExitStatus;
import collbench.core.result.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code replay}. */
@Command(
        name = "replay",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Measures the communication of a real job, from its log or trace.")
final class ReplayCommand extends MeasuringCommand {
    @Parameters(
            paramLabel = "TRACE",
            description =
                    "NCCL or RCCL logs, PyTorch profiler traces, flight recorder dumps, or a workload CSV; a folder"
                            + " of them; or example:data-parallel, example:sharded-data-parallel, example:tensor-parallel or"
                            + " example:mixture-of-experts.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--dry-run",
            description = "Measure nothing, and print the workload as CSV. It needs no GPU or MPI.")
    private boolean dryRun;

    @Mixin
    private TimingOptions timing = new TimingOptions();

    @Option(
            names = "--retest-of",
            paramLabel = "TIME",
            description = "Mark this as a retest of the run that started then, and write only the last --output.")
    private @Nullable String retestOf;

    @Override
    public ExitStatus call() {
        Flags.refuseIf(
                files.isEmpty(), "replay needs a trace or a workload; to try it, give " + Examples.NAMES.getFirst());
        if (!dryRun) {
            return super.call();
        }
        Flags.refuseIf(hasOutputs(), "--dry-run has no result for --output; save its CSV with > workload.csv");
        if (LaunchInfo.fromEnvironment().rank() == 0) {
            JobWorkload workload = WorkloadFiles.read(files);
            workload.warnings().forEach(warning -> err().println("collbench: warning: " + warning));
            files.forEach(file -> Examples.arithmetic(file).forEach(err()::println));
            WorkloadSummary.lines(workload).forEach(err()::println);
            Flags.refuseIf(
                    workload.rows().isEmpty(),
                    "nothing can be replayed: every call of " + workload.source() + " is left out");
            WorkloadSummary.howToScaleTheCsv(workload).ifPresent(err()::println);
            out().print(WorkloadCsv.text(workload));
            if (out().checkError()) {
                throw Main.standardOutputFailed();
            }
        }
        return ExitStatus.OK;
    }

    @Override
    protected Supplier<Replayer> experiments(Request request) {
        Method method = timing.method(request, new SizeRange(0, 0, 0, 2));
        Flags.refuseIf(method.cpuTime(), "-C 1 times only the issuing of a call, which adds up to no pass; remove it");
        ReplayOptions options = new ReplayOptions(
                files, method, new Sampling(timing.budgetNs(), timing.tailSamples(), 0), Optional.ofNullable(retestOf));
        return () -> new Replayer(options);
    }

    /** The workload says what the groups are, so {@code NCCL_TESTS_SPLIT} does not count. */
    @Override
    Request request(JobOptions options) {
        return options.request(argumentsAfter("replay"), Optional.empty());
    }

    @Override
    OutputFiles files(List<Path> paths) {
        for (Path path : paths) {
            Flags.refuseIf(
                    files.stream().anyMatch(file -> Flags.isSameFile(file, path)),
                    "--output " + path + " would overwrite the workload; give the result another name");
        }
        return super.files(
                retestOf == null ? paths : paths.reversed().stream().limit(1).toList());
    }

    @Override
    Console console() {
        return new SummaryConsole(run -> run.points().isEmpty() ? "" : new ReplayTables(run).brief(), true);
    }
}
