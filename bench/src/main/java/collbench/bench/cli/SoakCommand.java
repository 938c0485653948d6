package collbench.bench.cli;

import collbench.bench.engine.Request;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.soak.Soak;
import collbench.bench.experiment.soak.SoakOptions;
import collbench.bench.experiment.sweep.Choice;
import collbench.bench.experiment.sweep.Scope;
import collbench.core.BenchException;
import collbench.core.Named;
import collbench.core.algorithm.Algorithms;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code soak}. */
@Command(
        name = "soak",
        sortOptions = false,
        abbreviateSynopsis = true,
        description =
                "Runs collectives for a long time. Exits 1 for a stall, drift or link errors, and 7 for wrong data.")
final class SoakCommand extends MeasuringCommand {
    @Parameters(paramLabel = "COLLECTIVE", description = "A list such as all_reduce,all_gather (the default), or all.")
    private List<String> collectives = new ArrayList<>();

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "How long to run, such as 30s, 20m or 2h. Required.")
    private @Nullable String duration;

    @Option(
            names = "--max-stall",
            paramLabel = "TIME",
            description = "How far past its usual time an operation may run (250ms).")
    private String maxStall = "250ms";

    @Option(
            names = {"-b", "--minbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The smallest message (as -e).")
    private @Nullable Long minBytes;

    @Option(
            names = {"-e", "--maxbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The largest message (as -b; with neither, 4M, or 256M on GPUs).")
    private @Nullable Long maxBytes;

    @Option(
            names = {"-f", "--stepfactor"},
            paramLabel = "N",
            description = "From -b to -e, multiply by this (2).")
    private int stepFactor = 2;

    @Option(
            names = {"-d", "--datatype"},
            paramLabel = "TYPE",
            description = "One of the sweep's types (float).")
    private String type = "float";

    @Override
    protected Supplier<Soak> experiments(Request request) {
        if (duration == null) {
            throw BenchException.badInput("soak needs --duration, such as --duration 2h");
        }
        SoakOptions options = new SoakOptions(
                scope(), sizes(), time("--duration", duration, "s"), time("--max-stall", maxStall, "ms"));
        int points = options.scope().collectives().values().size()
                * options.sizes().map(range -> range.sizes().size()).orElse(1);
        Flags.refuseIf(
                points > SoakOptions.MOST_POINTS,
                "a soak takes " + SoakOptions.MOST_POINTS + " collectives times sizes at most, and these are " + points
                        + "; raise -f");
        return () -> new Soak(options, request.threads());
    }

    @Override
    Request request(JobOptions options) {
        return options.request(argumentsAfter("soak"));
    }

    private Scope scope() {
        return new Scope(
                Flags.choose(
                        collectives.isEmpty() ? "all_reduce,all_gather" : String.join(",", collectives),
                        Collectives.ALL,
                        Collectives::named),
                new Choice<>(List.of(Algorithms.LIBRARY), true),
                new Choice<>(List.of(Named.find("data type", type, List.of(DataType.values()))), true),
                new Choice<>(List.of(ReduceOp.SUM), true),
                OptionalInt.of(0));
    }

    private Optional<SizeRange> sizes() {
        Flags.atLeast("-f", stepFactor, 2);
        List<Long> ends = Stream.of(minBytes, maxBytes).filter(Objects::nonNull).toList();
        if (ends.isEmpty()) {
            return Optional.empty();
        }
        SizeOptions.requireInOrder(ends.getFirst(), ends.getLast());
        return Optional.of(new SizeRange(ends.getFirst(), ends.getLast(), 0, stepFactor));
    }

    private static Duration time(String flag, String text, String bareUnit) {
        Duration time = Durations.parse(flag, text, bareUnit);
        Flags.refuseIf(time.toMillis() < 1, flag + " must be at least 1ms, not '" + text + "'");
        return time;
    }
}
