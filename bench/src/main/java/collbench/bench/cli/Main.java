package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.cluster.Cluster;
import collbench.bench.cluster.Journal;
import collbench.bench.cluster.Launched;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine;

/** Picks the command, and turns its outcome into an exit status. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        List<String> words = MpirunArguments.restore(List.of(arguments), Path.of(""));
        System.exit(run(words, new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8))
                .code());
    }

    public static ExitStatus run(List<String> words, PrintWriter out, PrintWriter err) {
        Supplier<Callable<ExitStatus>> named = words.isEmpty() ? null : Commands.BY_NAME.get(words.getFirst());
        Callable<ExitStatus> command = named == null ? new SweepCommand() : named.get();
        CommandLine parser = new CommandLine(command).setOut(out).setErr(err);
        // As with getopt, the last of a repeated flag wins, so that a job script can override its own defaults.
        parser.setOverwrittenOptionsAllowed(true).setExpandAtFiles(false).setUsageHelpWidth(110);
        try {
            parser.parseArgs(words.subList(named == null ? 0 : 1, words.size()).toArray(String[]::new));
            if (parser.isUsageHelpRequested() || parser.isVersionHelpRequested()) {
                if (Launched.fromEnvironment().rank() == 0) {
                    out.print(
                            parser.isUsageHelpRequested()
                                    ? usage(parser, named == null)
                                    : "collbench " + Journal.VERSION + "\n");
                }
                return ExitStatus.OK;
            }
            return command.call();
        } catch (CommandLine.ParameterException e) {
            return Cluster.refuse(BenchException.badInput(firstLine(e)), err);
        } catch (BenchException e) {
            return Cluster.refuse(e, err);
        } catch (IOException | UncheckedIOException e) {
            return Cluster.refuse(BenchException.badInput(e.toString()), err);
        } catch (Exception bug) {
            bug.printStackTrace(err);
            return ExitStatus.BAD_ENVIRONMENT;
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static String firstLine(CommandLine.ParameterException e) {
        String message =
                Objects.toString(e.getMessage(), "").lines().findFirst().orElse("");
        // picocli wraps what a converter throws in words of its own.
        return e.getCause() instanceof BenchException cause
                ? message.replaceFirst(": .*", ": ") + cause.getMessage()
                : message;
    }

    private static String usage(CommandLine parser, boolean withCommands) {
        if (withCommands) {
            Commands.BY_NAME.forEach((name, command) -> parser.addSubcommand(name, command.get()));
        }
        return parser.getUsageMessage(CommandLine.Help.Ansi.OFF);
    }
}
