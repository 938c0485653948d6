package collbench.bench.cli;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.RunGroup;
import collbench.bench.input.Hints;
import collbench.bench.input.ResultFiles;
import collbench.core.collective.Collectives;
import collbench.core.result.RunResult;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the commands that read results share. */
final class InputOptions {
    @Option(names = "--collective", paramLabel = "NAME", description = "The collective of a log that does not say.")
    private @Nullable String collective;

    @Option(names = "--ranks", paramLabel = "N", description = "The rank count of a log that does not say.")
    private @Nullable Integer ranks;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    private boolean help;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec spec;

    Hints hints() {
        return new Hints(
                collective == null ? null : Collectives.named(collective).label(),
                ranks == null ? null : (Integer) Flags.atLeast("--ranks", ranks, 1));
    }

    /** Passes on what could not be read of another tool's log. Our own runs gave their warnings when they ran. */
    List<RunResult> read(Path file) {
        List<RunResult> runs = ResultFiles.read(file, hints());
        runs.stream()
                .filter(run -> !run.tool().equals(RunResult.COLLBENCH))
                .flatMap(run -> run.warnings().stream())
                .forEach(warning -> warn(file + ": " + warning));
        return runs;
    }

    /** For judging, where a run of an unknown collective would meet those of another. */
    List<RunResult> readNamed(Path file) {
        List<RunResult> runs = read(file);
        RunGroup.requireCollective(file, runs);
        return runs;
    }

    PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    void warn(String text) {
        requireNonNull(spec).commandLine().getErr().println("collbench: warning: " + text.replaceAll("\\p{Cc}", " "));
    }
}
