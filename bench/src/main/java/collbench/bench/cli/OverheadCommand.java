package collbench.bench.cli;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.Request;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.overhead.Overhead;
import collbench.bench.experiment.sweep.Choice;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.result.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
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
final class OverheadCommand extends MeasuringCommand {
    @Parameters(paramLabel = "COLLECTIVE", description = "A list, or all (all_reduce).")
    private List<String> collectives = new ArrayList<>();

    @Mixin
    private SizeOptions sizes = new SizeOptions();

    @Option(
            names = "--time-per-point",
            paramLabel = "TIME",
            description = "How long to alternate at each size (500ms).")
    private String timePerPoint = "500ms";

    @Override
    Request request(JobOptions options) {
        Request request = options.request(argumentsAfter("overhead"));
        Flags.refuseIf(
                !request.backend().equals(Request.AUTO) && !request.backend().equals("mpi"),
                "overhead compares MPI's bindings with C, so --backend must be mpi");
        return request.onBothMpiBindings();
    }

    @Override
    protected Supplier<Experiment> experiments(Request request) {
        Choice<Collective> chosen = Flags.choose(
                collectives.isEmpty() ? "all_reduce" : String.join(",", collectives),
                Collectives.ALL,
                Collectives::named);
        SizeRange range = sizes.range();
        Method method = new TimingOptions().method(request, range);
        long budgetNs = TimingOptions.nanoseconds(timePerPoint);
        return () -> Overhead.of(chosen.values(), range, method, budgetNs);
    }
}
