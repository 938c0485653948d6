package collbench.bench.cli;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Estimate;
import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.Side;
import collbench.bench.report.ComparisonFormat;
import collbench.bench.report.EstimateReport;
import collbench.bench.results.ResultFiles;
import collbench.bench.results.trace.JobWorkload;
import collbench.bench.results.trace.WorkloadFiles;
import collbench.core.ExitStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        sortOptions = false,
        description = "Says which results are slower than which, as far as their spread shows. It exits 0 whatever it"
                + " finds.")
final class CompareCommand implements Callable<ExitStatus> {
    @Parameters(
            paramLabel = "FILE|DIR",
            description = "Results or logs. Like runs are grouped, and slow nodes among them are named.")
    private List<Path> paths = new ArrayList<>();

    @Mixin
    private GroupOptions groups = new GroupOptions();

    @Option(
            names = "--workload",
            paramLabel = "FILE",
            description = "Instead, estimate from the sweeps how long this workload or trace would take. Repeatable.")
    private List<Path> workload = new ArrayList<>();

    @Mixin
    private FormatOption output = new FormatOption();

    @Mixin
    private InputOptions input = new InputOptions();

    @Override
    public ExitStatus call() throws IOException {
        output.format();
        Flags.refuseIf(paths.isEmpty() && !groups.isGiven(), "compare needs files, a folder, or --group NAME=PATH");
        Launches launches = new Launches(input);
        Grouping grouping = groups.isGiven()
                ? Grouping.given(launches.sides(groups.paths(paths, input.arguments())))
                : Grouping.of(launches.in(paths));
        if (!workload.isEmpty()) {
            estimate(grouping.sides(), launches.warnings());
            return ExitStatus.OK;
        }
        if (paths.size() == 1 && !groups.isGiven()) {
            Flags.refuseIf(
                    grouping.sides().size() == 1 && grouping.sides().getFirst().repeats() < 2,
                    "compare needs two runs or more, and " + ResultFiles.nameOf(paths.getFirst()) + " has fewer");
        }
        output.print(new Comparison(grouping), launches.warnings(), input);
        return ExitStatus.OK;
    }

    private void estimate(List<Side> sides, List<String> leftOut) throws IOException {
        JobWorkload job = WorkloadFiles.read(workload);
        Flags.refuseIf(
                job.rows().isEmpty(), "every call of " + job.source() + " is left out; replay --dry-run says why");
        List<String> warnings = new ArrayList<>(job.warnings());
        sides.forEach(side -> side.launches()
                .forEach(launch -> launch.failures()
                        .forEach(failure -> warnings.add(ResultFiles.nameOf(launch.file()) + ": " + failure))));
        List<Estimate> estimates =
                sides.stream().map(side -> Estimate.of(job, side)).toList();
        warnings.addAll(EstimateReport.unfairness(estimates));
        warnings.forEach(input::warn);
        warnings.addAll(leftOut);
        EstimateReport report = new EstimateReport(job, estimates, warnings);
        if (output.format() == ComparisonFormat.CSV) {
            report.caveats().forEach(input::warn);
        }
        input.out().print(report.in(output.format()));
    }
}
