package collbench.bench.cli;

import collbench.bench.cluster.Cluster;
import collbench.bench.cluster.Request;
import collbench.bench.output.SweepOutputs;
import collbench.bench.sweep.Choice;
import collbench.bench.sweep.Overhead;
import collbench.bench.sweep.SizeRange;
import collbench.core.ExitStatus;
import collbench.core.backend.BackendOptions;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.result.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code overhead}. */
@Command(
        name = "overhead",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Compares this harness with a C loop, on the same MPI and buffers, in one job.")
final class OverheadCommand extends Invocation implements Callable<ExitStatus> {
    @Parameters(paramLabel = "COLLECTIVE", description = "A list, or all (all_reduce).")
    private List<String> collectives = new ArrayList<>();

    @Mixin
    private SizeOptions sizes = new SizeOptions();

    @Option(
            names = "--time-per-point",
            paramLabel = "TIME",
            description = "How long to alternate at each size (500ms).")
    private String timePerPoint = "500ms";

    @Mixin
    private JobOptions job = new JobOptions();

    @Override
    public ExitStatus call() {
        Request request = job.request(arguments(), SweepOutputs.none());
        Flags.refuseIf(
                !request.backend().equals(Request.AUTO) && !request.backend().equals("mpi"),
                "overhead compares MPI's bindings with C, so --backend must be mpi");
        Choice<Collective> chosen = Flags.choose(
                collectives.isEmpty() ? "all_reduce" : String.join(",", collectives),
                Collectives.ALL,
                Collectives::named);
        SizeRange range = sizes.range();
        Method method = new TimingOptions().method(request, range);
        long budgetNs = TimingOptions.nanoseconds(timePerPoint);
        // Only their own MPI_Init makes the Java bindings usable.
        return Cluster.run(request.withBackend("mpi"), BackendOptions.MPIJAVA, (worker, network) -> {
            network.check();
            return new Overhead(worker, method, budgetNs).run(chosen.values(), range);
        });
    }
}
