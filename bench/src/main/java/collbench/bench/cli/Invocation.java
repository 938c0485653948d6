package collbench.bench.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has: {@code --help}, the words that it was given, and its streams. */
class Invocation {
    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    private boolean help;

    @Spec
    private @Nullable CommandSpec spec;

    final List<String> arguments() {
        return parser().getParseResult().originalArgs();
    }

    final PrintWriter out() {
        return parser().getOut();
    }

    final PrintWriter err() {
        return parser().getErr();
    }

    private CommandLine parser() {
        return requireNonNull(spec).commandLine();
    }
}
