package collbench.bench.cli;

import collbench.bench.cluster.Cluster;
import collbench.bench.cluster.Request;
import collbench.bench.cluster.Split;
import collbench.bench.locate.Locate;
import collbench.bench.output.SweepOutputs;
import collbench.bench.sweep.SizeRange;
import collbench.core.ExitStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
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
        description = "Finds the host, rank or link that is slow, by timing pairs of ranks. Exits 1 if there is one.")
final class LocateCommand extends Invocation implements Callable<ExitStatus> {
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

    @Option(
            names = "--exclude-file",
            paramLabel = "FILE",
            description = "Write the faulty hosts here, for sbatch --exclude.")
    private @Nullable Path excludeFile;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "A .json result, or an .html report with a heat map. Repeatable.")
    private List<Path> outputs = new ArrayList<>();

    @Mixin
    private JobOptions job = new JobOptions();

    @Override
    public ExitStatus call() {
        for (Path output : outputs) {
            Flags.refuseIf(
                    !output.toString().matches("(?is).*\\.(json|html)"),
                    "--output " + output + ": for locate the name must end in .json or .html");
        }
        List<String> arguments = new ArrayList<>(List.of("locate"));
        arguments.addAll(arguments());
        Request request = job.request(arguments, SweepOutputs.of(outputs, Optional.empty()), Optional.empty());
        Optional<Split> split = Split.from(System.getenv());
        Locate locate = new Locate(sizes(), allPairs, Optional.ofNullable(excludeFile));
        return Cluster.run(request, (worker, network) -> {
            split.ifPresent(_ -> worker.warn("locate pairs the ranks itself, so NCCL_TESTS_SPLIT does not apply"));
            network.check();
            return locate.run(worker);
        });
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
