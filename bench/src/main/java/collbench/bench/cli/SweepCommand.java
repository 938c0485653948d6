package collbench.bench.cli;

import collbench.bench.analysis.BusbwFloor;
import collbench.bench.engine.Request;
import collbench.bench.engine.measure.Sampling;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.sweep.NodeCounts;
import collbench.bench.experiment.sweep.Scope;
import collbench.bench.experiment.sweep.Sweep;
import collbench.bench.experiment.sweep.SweepOptions;
import collbench.bench.report.OutputFiles;
import collbench.bench.results.NcclTable;
import collbench.core.Named;
import collbench.core.algorithm.Algorithms;
import collbench.core.collective.AllToAllV;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.result.Method;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Turns the sweep's arguments into a checked plan, and runs it. */
@Command(
        name = "collbench",
        sortOptions = false,
        abbreviateSynopsis = true,
        description =
                "Sweeps collectives over message sizes, with the flags and the table of nccl-tests. Start it with mpirun, or alone with -t or -g.")
final class SweepCommand extends MeasuringCommand {
    private static final int DEFAULT_DEVICE_CTAS = 16;

    @Parameters(
            paramLabel = "COLLECTIVE",
            description =
                    "A list such as all_reduce,all_gather (the default), or all. The others: broadcast, reduce, reduce_scatter, alltoall, alltoallv, sendrecv, hypercube, gather, scatter. Not in all: barrier, pingpong.")
    private List<String> collectives = new ArrayList<>();

    @Mixin
    private SizeOptions sizes = new SizeOptions();

    @Option(
            names = "--refine",
            description = "Also look between the sizes for cliffs, where the time jumps by a quarter or more.")
    private boolean refine;

    @Option(
            names = "--nodes",
            paramLabel = "2,4,8",
            description = "Run the sweep on that many of the job's hosts, once for each count.")
    private @Nullable String nodeList;

    @Option(
            names = {"-d", "--datatype"},
            paramLabel = "TYPE",
            description =
                    "int8, uint8, int32, uint32, int64, uint64, half, float (default), double, bfloat16, f8e4m3, f8e5m2, a list, or all.")
    private String types = "float";

    @Option(
            names = {"-o", "--op"},
            paramLabel = "OP",
            description = "sum (default), prod, max, min, avg, a list, or all.")
    private String ops = "sum";

    @Option(
            names = {"-r", "--root"},
            paramLabel = "RANK",
            description = "The root (0); -1 or all for each in turn.")
    private String root = "0";

    @Option(
            names = "--algorithm",
            paramLabel = "NAME",
            description = "library (default), one of our own such as ring, a list, or all.")
    private String algorithms = "library";

    @Mixin
    private TimingOptions timing = new TimingOptions();

    @Option(
            names = {"-N", "--run_cycles"},
            paramLabel = "N",
            description = "Run through the sizes N times (1); 0 for ever.")
    private int cycles = 1;

    @Option(
            names = {"-J", "--output_file"},
            paramLabel = "FILE",
            description = "Save the result in nccl-tests' JSON layout.")
    private @Nullable Path ncclJson;

    @Option(
            names = "--min-busbw",
            paramLabel = "COLLECTIVE:SIZE=GB/S",
            description = "Exit 1 if that point is slower, or missing. Repeatable.")
    private List<String> floors = new ArrayList<>();

    @Option(
            names = "--retest-of",
            paramLabel = "TIME",
            description =
                    "Mark the run as a retest of the one that started then. It is held to no minimum bandwidth, and saves only the last --output.")
    private @Nullable String retestOf;

    @Option(
            names = {"-S", "--report_timestamps"},
            paramLabel = "0|1",
            description = "End each row with the time of day (0).")
    private int timestamps;

    @Option(
            names = {"-I", "--per_iter_timing"},
            paramLabel = "0|1",
            description = "Add columns on the spread of single operations (0).")
    private int perIteration;

    @Option(
            names = {"-K", "--per_iter_skip"},
            paramLabel = "N",
            description = "Leave the first N single operations out of the tails (0).")
    private int perIterationSkip;

    @Option(
            names = {"-M", "--memory_report"},
            paramLabel = "0|1",
            description = "Report the memory used (0).")
    private int memoryReport;

    @Mixin
    private RcclOptions rccl = new RcclOptions();

    @Option(
            names = {"-D", "--device_implementation"},
            hidden = true)
    private int deviceImplementation;

    @Option(
            names = {"-V", "--device_cta_count"},
            hidden = true)
    private int deviceCtas = DEFAULT_DEVICE_CTAS;

    @SuppressWarnings("UnusedVariable") // picocli reads it.
    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    private boolean version;

    private OutputFiles files = OutputFiles.none();
    private NodeCounts nodes = new NodeCounts(List.of());

    @Override
    protected Supplier<Sweep> experiments(Request request) {
        if (nodeList != null) {
            nodes = nodeCounts(nodeList, request);
        }
        SweepOptions options = options(request);
        return () -> new Sweep(options);
    }

    @Override
    Request request(JobOptions options) {
        refuseWhatIsNotBuilt();
        rccl.refuseWhatIsNotBuilt(arguments());
        return super.request(options);
    }

    @Override
    OutputFiles files(List<Path> paths) {
        if (retestOf != null) {
            // A retest repeats the night's command line, and must leave the night's files alone.
            return OutputFiles.of(paths.reversed().stream().limit(1).toList(), Optional.empty());
        }
        OutputFiles named = OutputFiles.of(paths, Optional.ofNullable(ncclJson), columns());
        files = rccl.report(scope(), sizes.range()).map(named::with).orElse(named);
        Flags.refuseIf(
                nodeList != null && !files.canHoldSeveralRuns(),
                "--nodes makes several runs, and -J, -X and .hlog files hold only one; give --output FILE.json");
        return files;
    }

    @Override
    List<RunResult> runsOf(RunResult job) {
        return nodes.runsOf(job);
    }

    @Override
    Console console() {
        return new SweepConsole(columns(), minAverageBusbw(), cycles == 0, () -> files.ncclJsonPaths(), this::runsOf);
    }

    private NcclTable.Columns columns() {
        return new NcclTable.Columns(
                Flags.isOn("-S", timestamps),
                Flags.isOn("-I", perIteration),
                perIterationSkip,
                rccl.placements(),
                rccl.showsChoices());
    }

    private SweepOptions options(Request request) {
        SizeRange range = sizes.range();
        Method method = timing.method(request, range);
        // A retest repeats the night's command line with a few sizes of its own.
        boolean refines = refine && retestOf == null;
        if (refines) {
            Flags.refuseIf(range.sizes().size() < 2, "--refine looks between sizes; give at least two");
            Flags.refuseIf(cycles == 0, "--refine follows the last cycle, and so does not go with -N 0");
            Flags.refuseIf(
                    method.rotatingTensor() || method.cacheFlushInterval() > 0 || method.cpuTime(),
                    "--refine does not go with -C, -E or -F; remove them");
        }
        return new SweepOptions(
                scope(),
                range,
                method,
                new Sampling(
                        timing.budgetNs(), timing.tailSamples(), Flags.inRange("-K", perIterationSkip, 0, 1_000_000)),
                Flags.atLeast("-N", cycles, 0),
                rccl.delayUs(),
                rccl.placements(),
                Flags.isOn("-M", memoryReport) || job().asksForMemoryReport(),
                rccl.choiceLearning(refines),
                refines,
                retestOf == null ? floors.stream().map(BusbwFloor::parse).toList() : List.of(),
                minAverageBusbw(),
                Optional.ofNullable(retestOf),
                nodes);
    }

    private NodeCounts nodeCounts(String list, Request request) {
        Flags.refuseIf(
                !list.matches(" *0*[1-9]\\d{0,8} *(, *0*[1-9]\\d{0,8} *)*"),
                "--nodes '" + list + "' must be a list of node counts, such as 2,4,8");
        Flags.refuseIf(cycles == 0, "--nodes does not go with -N 0, which would never reach the second count");
        Flags.refuseIf(request.split().isPresent(), "--nodes does not go with NCCL_TESTS_SPLIT; unset it");
        return new NodeCounts(Stream.of(list.split(","))
                .map(count -> Integer.valueOf(count.strip()))
                .distinct()
                .sorted()
                .toList());
    }

    private Scope scope() {
        collectives.forEach(word -> Flags.refuseIf(
                Commands.BY_NAME.containsKey(word), "the command '" + word + "' must come before its options"));
        Flags.refuseIf(!root.matches("all|-1|\\d{1,9}"), "-r must be a rank, -1 or all, not '" + root + "'");
        List<DataType> allTypes = List.of(DataType.values());
        List<ReduceOp> allOps = List.of(ReduceOp.values());
        return new Scope(
                Flags.choose(
                        collectives.isEmpty() ? "all_reduce,all_gather" : String.join(",", collectives),
                        Collectives.ALL,
                        Collectives::named),
                Flags.choose(algorithms, Algorithms.ALL, name -> Named.find("algorithm", name, Algorithms.ALL)),
                // rccl-tests spells f8e4m3 as fp8_e4m3.
                Flags.choose(types.replace("fp8_e", "f8e"), allTypes, name -> Named.find("data type", name, allTypes)),
                Flags.choose(ops, allOps, name -> Named.find("operation", name, allOps)),
                root.matches("\\d+") ? OptionalInt.of(Integer.parseInt(root)) : OptionalInt.empty());
    }

    private void refuseWhatIsNotBuilt() {
        Flags.refuseIf(deviceImplementation != 0, "-D is not supported: it runs kernels that are part of nccl-tests");
        Flags.refuseIf(deviceCtas != DEFAULT_DEVICE_CTAS, "-V is not supported: it only sizes the kernels of -D");
        Flags.refuseIf(ops.contains("mulsum"), "-o mulsum is not supported");
        for (String variable : List.of("NCCL_TESTS_ALLTOALLV_SPREAD", "NCCL_TESTS_ALLTOALLV_MATRIX_FILE")) {
            boolean matters = scope().collectives().values().contains(new AllToAllV());
            Flags.refuseIf(
                    matters && System.getenv(variable) != null,
                    variable + " is not supported: alltoallv has nccl-tests' default shares");
        }
    }

    private OptionalDouble minAverageBusbw() {
        String text = System.getenv("NCCL_TESTS_MIN_BW");
        if (text == null || text.isBlank() || retestOf != null) {
            return OptionalDouble.empty();
        }
        Flags.refuseIf(
                !text.strip().matches("\\d+\\.?\\d*|\\.\\d+"),
                "NCCL_TESTS_MIN_BW must be a number of GB/s, not '" + text + "'");
        return OptionalDouble.of(Double.parseDouble(text));
    }
}
