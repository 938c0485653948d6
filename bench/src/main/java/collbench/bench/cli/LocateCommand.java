package collbench.bench.cli;

import collbench.bench.engine.Request;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Split;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.locate.Locate;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The arguments of {@code locate}. */
@Command(
        name = "locate",
        sortOptions = false,
        abbreviateSynopsis = true,
        description =
                "Finds the GPU, port, host, rail, uplink or link that is slow, by timing pairs of ranks. Exits 1 if there is one, and 5 if it cannot tell.")
final class LocateCommand extends MeasuringCommand {
    @Option(
            names = {"-b", "--minbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The smallest message besides 8 B, which is always measured (as -e).")
    private @Nullable Long minBytes;

    @Option(
            names = {"-e", "--maxbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The largest message (as -b; with neither, 4M, or 32M on GPUs).")
    private @Nullable Long maxBytes;

    @Option(
            names = {"-f", "--stepfactor"},
            paramLabel = "N",
            description = "From -b to -e, multiply by this (8).")
    private int stepFactor = 8;

    @Option(
            names = "--all-pairs",
            description = "Try every link, in about as many rounds as hosts. The default up to 16 hosts.")
    private boolean allPairs;

    @Mixin
    private TopologyOption topology = new TopologyOption();

    @Option(
            names = "--baseline",
            paramLabel = "RESULT",
            description =
                    "An earlier result of locate, to see a fabric that has slowed evenly. Its sizes are the default.")
    private @Nullable Path baseline;

    @Option(
            names = "--exclude-file",
            paramLabel = "FILE",
            description = "Write the faulty hosts here, for sbatch --exclude.")
    private @Nullable Path excludeFile;

    @Override
    protected Supplier<Locate> experiments(Request request) {
        Locate.Options options =
                new Locate.Options(sizes(), allPairs, topology.source(), Optional.ofNullable(baseline));
        return () -> new Locate(options);
    }

    @Override
    Request request(JobOptions options) {
        // It is refused if it is malformed, and otherwise does not apply.
        Split.from(System.getenv());
        return options.request(argumentsAfter("locate"), Optional.empty());
    }

    @Override
    List<RunListener> listeners() {
        return excludeFile == null ? List.of() : List.of(new ExcludeFile(excludeFile));
    }

    /** Both ends are always among them. */
    private List<Long> sizes() {
        Flags.atLeast("-f", stepFactor, 2);
        List<Long> ends = Stream.of(minBytes, maxBytes).filter(Objects::nonNull).toList();
        if (ends.isEmpty()) {
            return ends;
        }
        long min = ends.getFirst();
        long max = ends.getLast();
        SizeOptions.requireInOrder(min, max);
        return Stream.concat(new SizeRange(min, max, 0, stepFactor).sizes().stream(), Stream.of(max))
                .distinct()
                .toList();
    }
}
