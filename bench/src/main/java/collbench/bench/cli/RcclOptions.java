package collbench.bench.cli;

import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.sweep.Scope;
import collbench.bench.experiment.sweep.SweepOptions.ChoiceLearning;
import collbench.bench.results.Placements;
import collbench.bench.results.RcclReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of rccl-tests that shape a sweep and its output, and those that are known only to be refused by name. */
final class RcclOptions {
    @Option(
            names = {"-O", "--out_of_place"},
            paramLabel = "0|1",
            description = "Measure only in place (0) or only out of place (1). By default both.")
    private @Nullable Integer outOfPlace;

    @Option(
            names = {"-q", "--delay", "--delay_inout_place"},
            paramLabel = "US",
            description = "Pause for so many microseconds after each out-of-place point (0).")
    private int delayUs;

    @Option(
            names = {"-X", "--rccl_output_file"},
            paramLabel = "FILE",
            description = "Save the points in rccl-tests' layout.")
    private @Nullable Path file;

    @Option(
            names = {"-Z", "--rccl_output_format"},
            paramLabel = "csv|json",
            description = "The format of -X (json).")
    private @Nullable String format;

    @Option(
            names = {"-A", "--output_algo_proto_channels"},
            paramLabel = "0|1",
            description =
                    "1 prints the algorithm, protocol and channels that NCCL or RCCL chose; 0 does not even record them.")
    private @Nullable Integer libraryChoice;

    @Option(
            names = {"-U", "--cumask"},
            hidden = true)
    private @Nullable String cuMask;

    @Option(
            names = {"-s", "--stress_cycles"},
            hidden = true)
    private @Nullable String stressCycles;

    @Option(names = "--output_format", hidden = true)
    private @Nullable String olderFormat;

    void refuseWhatIsNotBuilt(List<String> arguments) {
        Flags.refuseIf(cuMask != null, "-U (--cumask) is not supported: ranks use all compute units; remove it");
        Flags.refuseIf(
                stressCycles != null, "-s (--stress_cycles) is a flag of older rccl-tests; repeat a sweep with -N");
        Flags.refuseIf(olderFormat != null, "--output_format is a flag of older rccl-tests; write -Z FORMAT -X FILE");
        Flags.refuseIf(
                format != null && file == null && arguments.stream().anyMatch(word -> word.startsWith("--output_file")),
                "--output_file is now -J, which ignores -Z; for the file of older rccl-tests write -X FILE");
    }

    Placements placements() {
        if (outOfPlace == null) {
            return Placements.BOTH;
        }
        return Flags.isOn("-O", outOfPlace) ? Placements.OUT_OF_PLACE : Placements.IN_PLACE;
    }

    boolean showsChoices() {
        return libraryChoice != null && Flags.isOn("-A", libraryChoice);
    }

    /** @param wanted whether another option calls for the choices */
    ChoiceLearning choiceLearning(boolean wanted) {
        if (libraryChoice == null) {
            return wanted ? ChoiceLearning.WHERE_POSSIBLE : ChoiceLearning.WHERE_SAFE;
        }
        return showsChoices() ? ChoiceLearning.WHERE_POSSIBLE : ChoiceLearning.NEVER;
    }

    int delayUs() {
        return Flags.atLeast("-q", delayUs, 0);
    }

    Optional<RcclReport> report(Scope scope, SizeRange range) {
        Flags.refuseIf(format != null && !format.matches("csv|json"), "-Z must be csv or json, not '" + format + "'");
        Flags.refuseIf(
                file != null && scope.algorithms().values().size() > 1,
                "-X has no column for the algorithm; name one --algorithm, or save with --output");
        return Optional.ofNullable(file).map(path -> new RcclReport(path, "csv".equals(format), range.sizes()));
    }
}
