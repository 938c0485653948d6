package collbench.bench.cli;

import collbench.bench.engine.Request;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Selection;
import collbench.bench.experiment.sweep.Choice;
import collbench.bench.experiment.tune.Tune;
import collbench.bench.experiment.tune.TuneOptions;
import collbench.bench.report.OutputFiles;
import collbench.bench.report.TuneTables;
import collbench.core.BenchException;
import collbench.core.backend.Backend;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code tune}. */
@Command(
        name = "tune",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Finds the fastest algorithms of Open MPI, NCCL or RCCL, and writes a rules file that it loads.")
final class TuneCommand extends MeasuringCommand {
    private static final String USUAL = "all_reduce,all_gather,reduce_scatter,broadcast,reduce,alltoall";

    @Parameters(paramLabel = "COLLECTIVE", description = "A list; by default " + USUAL + ".")
    private List<String> words = new ArrayList<>();

    @Option(names = "--rules", paramLabel = "FILE", description = "The file to write, or to verify. Required.")
    private @Nullable Path rules;

    @Option(
            names = "--verify",
            description = "Write nothing, and measure whether the file still helps. Exits 1 if a rule is slower.")
    private boolean verify;

    @Option(
            names = {"-b", "--minbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The smallest message (8).")
    private @Nullable Long minBytes;

    @Option(
            names = {"-e", "--maxbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The largest message (16M, or 256M on GPUs).")
    private @Nullable Long maxBytes;

    @Option(
            names = {"-f", "--stepfactor"},
            paramLabel = "N",
            description = "From -b to -e, multiply by this (2).")
    private int stepFactor = 2;

    @Option(
            names = "--exclude",
            paramLabel = "CANDIDATE",
            split = ",",
            description = "Leave out candidates, such as pipeline, 64K or broadcast:pipeline/64K. Repeatable.")
    private List<String> excluded = new ArrayList<>();

    @Option(
            names = "--commutative",
            description = "Also try algorithms that give wrong results for a non-commutative operation.")
    private boolean commutative;

    private @Nullable CrashWitness witness;

    @Override
    protected Supplier<Tune> experiments(Request request) {
        long fromBytes = minBytes != null ? minBytes : maxBytes != null ? Math.min(8, maxBytes) : 8;
        if (maxBytes != null) {
            SizeOptions.requireInOrder(fromBytes, maxBytes);
        }
        TuneOptions options = new TuneOptions(
                collectives(),
                file(),
                verify,
                fromBytes,
                maxBytes == null ? OptionalLong.empty() : OptionalLong.of(maxBytes),
                Flags.atLeast("-f", stepFactor, 2),
                excluded,
                commutative);
        Selection.backends().forEach(Backend::beforeTuning);
        return () -> new Tune(options, witness()::expect);
    }

    @Override
    Request request(JobOptions options) {
        return options.request(argumentsAfter("tune"), Optional.empty());
    }

    @Override
    OutputFiles files(List<Path> paths) {
        Flags.refuseIf(
                paths.stream().anyMatch(path -> Flags.isSameFile(path, file())),
                "--rules and --output both name " + file() + "; give each its own file");
        Flags.refuseIf(file().toString().equals("-"), "--rules must name a file, for the library to load");
        Flags.refuseIf(
                paths.stream().anyMatch(path -> path.toString().endsWith(".hlog")),
                "tune keeps no histograms for an .hlog file; give --output FILE.json");
        return super.files(paths);
    }

    @Override
    List<RunListener> listeners() {
        return List.of(witness());
    }

    @Override
    Console console() {
        return new SummaryConsole(run -> run.tuning() == null ? "" : new TuneTables(run).brief(), false);
    }

    private synchronized CrashWitness witness() {
        if (witness == null) {
            witness = new CrashWitness(err());
        }
        return witness;
    }

    /** As in {@code tune --verify FILE}. */
    private boolean lastWordIsTheFile() {
        return verify && rules == null && !words.isEmpty();
    }

    private Path file() {
        if (lastWordIsTheFile()) {
            return Path.of(words.getLast());
        }
        if (rules == null) {
            throw BenchException.badInput(
                    "tune needs the file to " + (verify ? "verify" : "write") + ", such as --rules rules.conf");
        }
        return rules;
    }

    private Choice<Collective> collectives() {
        List<String> names = words.subList(0, words.size() - (lastWordIsTheFile() ? 1 : 0));
        Choice<Collective> chosen = Flags.choose(
                names.isEmpty() ? USUAL : String.join(",", names),
                Collectives.ALL,
                // The tables have this name, and both forms are always tuned.
                name -> Collectives.named(name.replace("reduce_scatter_block", "reduce_scatter")));
        return new Choice<>(chosen.values(), chosen.named() && !names.isEmpty());
    }
}
