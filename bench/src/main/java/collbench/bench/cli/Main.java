package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.engine.Crashes;
import collbench.bench.engine.LaunchInfo;
import collbench.bench.engine.Request;
import collbench.bench.engine.ResultRecorder;
import collbench.bench.engine.Selection;
import collbench.bench.engine.lifecycle.Engine;
import collbench.bench.engine.lifecycle.GpuHeadStart;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.Spelling;
import collbench.core.collective.Collectives;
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
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Picks the command, and turns its outcome into an exit status. */
public final class Main {
    private static final long TIME_FOR_RANK_ZERO_TO_EXIT_NS = 3_000_000_000L;

    private Main() {}

    public static void main(String[] arguments) {
        exit(arguments, Main::run);
    }

    /** For a program that has one command of its own, and has been through the launcher. */
    public static void runAndExit(Callable<ExitStatus> command, String[] arguments) {
        exit(arguments, (words, out, err) -> run(command, words, out, err));
    }

    public static ExitStatus run(List<String> words, PrintWriter out, PrintWriter err) {
        String first = words.isEmpty() ? "" : words.getFirst();
        if (first.equals("help")) {
            return run(
                    Stream.concat(words.stream().skip(1).limit(1), Stream.of("--help"))
                            .toList(),
                    out,
                    err);
        }
        Supplier<Callable<ExitStatus>> named = Commands.BY_NAME.get(first);
        if (named != null) {
            return run(named.get(), words.subList(1, words.size()), out, err);
        }
        SweepCommand sweep = new SweepCommand();
        boolean isSweep = !first.matches("[a-z]+")
                || first.equals("all")
                || Collectives.find(first).isPresent();
        String hint = isSweep
                ? ""
                : Spelling.hint(
                        first,
                        Stream.concat(Commands.BY_NAME.keySet().stream(), Stream.of("help"))
                                .toList());
        return hint.isEmpty()
                ? run(sweep, words, out, err)
                : refuse(sweep, BenchException.badInput("unknown command '" + first + "'" + hint), err);
    }

    static BenchException standardOutputFailed() {
        return BenchException.badEnvironment(
                "cannot write to standard output: its disk is full, or its reader has gone");
    }

    private interface Program {
        ExitStatus run(List<String> words, PrintWriter out, PrintWriter err);
    }

    private static void exit(String[] arguments, Program program) {
        Locale.setDefault(Locale.ROOT);
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        List<String> words = MpirunArguments.restore(List.of(arguments), Path.of(""));
        ExitStatus status =
                program.run(words, new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8));
        if (status != ExitStatus.OK && LaunchInfo.fromEnvironment().failsAfterRankZero(System.getenv())) {
            // As a rule, mpirun ends this process meanwhile.
            long end = System.nanoTime() + TIME_FOR_RANK_ZERO_TO_EXIT_NS;
            while (System.nanoTime() - end < 0) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
        }
        System.exit(status.code());
    }

    /** Scripts read the first line. The others say what this jar lacks. */
    private static String version() {
        return Selection.backends().stream()
                .flatMap(backend -> backend.missingFromJar().stream())
                .map(sentence -> sentence + "\n")
                .collect(Collectors.joining("", "collbench " + ResultRecorder.VERSION + "\n", ""));
    }

    private static ExitStatus run(Callable<ExitStatus> command, List<String> words, PrintWriter out, PrintWriter err) {
        try {
            CommandLine parser = parse(command, words, out, err);
            boolean asksForText = parser.isUsageHelpRequested() || parser.isVersionHelpRequested();
            if (asksForText && LaunchInfo.fromEnvironment().rank() == 0) {
                out.print(parser.isUsageHelpRequested() ? HelpText.of(parser) : version());
            }
            ExitStatus status = asksForText ? ExitStatus.OK : command.call();
            // A run has already made that a part of its outcome.
            if ((asksForText || !(command instanceof MeasuringCommand)) && out.checkError()) {
                return say(standardOutputFailed(), err);
            }
            return status;
        } catch (CommandLine.ParameterException e) {
            return refuse(command, BenchException.badInput(firstLine(e)), err);
        } catch (BenchException e) {
            return refuse(command, e, err);
        } catch (IOException | UncheckedIOException e) {
            return refuse(command, BenchException.badInput(e.toString()), err);
        } catch (Exception | Error crash) {
            if (!Crashes.isOutOfMemory(crash)) {
                crash.printStackTrace(err);
            }
            return say(Crashes.explain(crash), err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static CommandLine parse(
            Callable<ExitStatus> command, List<String> words, PrintWriter out, PrintWriter err) {
        try (GpuHeadStart _ = GpuHeadStart.of(command instanceof MeasuringCommand ? words : List.of())) {
            CommandLine parser = new CommandLine(command).setOut(out).setErr(err);
            // As with getopt, the last of a repeated flag wins, so that a job script can override its own defaults.
            parser.setOverwrittenOptionsAllowed(true).setExpandAtFiles(false).setUsageHelpWidth(110);
            parser.parseArgs(words.toArray(String[]::new));
            return parser;
        }
    }

    /** The ranks of a job say it once, and none is left waiting for this one. */
    private static ExitStatus refuse(Callable<ExitStatus> command, BenchException failure, PrintWriter err) {
        boolean joinsJob = command instanceof MeasuringCommand || command instanceof DoctorCommand;
        return joinsJob && LaunchInfo.fromEnvironment().mayHavePeers()
                ? new Engine(
                                Request.NONE,
                                List.of(new Messages(err, Forwarding::allowTimeToRead)),
                                Runtime.getRuntime()::halt)
                        .refuse(failure)
                : say(failure, err);
    }

    private static ExitStatus say(BenchException failure, PrintWriter err) {
        err.println("collbench: " + failure.getMessage());
        return failure.status();
    }

    private static String firstLine(CommandLine.ParameterException e) {
        String message =
                Objects.toString(e.getMessage(), "").lines().findFirst().orElse("");
        if (e instanceof CommandLine.UnmatchedArgumentException unknown && unknown.isUnknownOption()) {
            String typed = unknown.getUnmatched().getFirst().split("=", 2)[0];
            return message
                    + (typed.length() > 2
                            ? Spelling.hint(
                                    typed,
                                    e.getCommandLine()
                                            .getCommandSpec()
                                            .optionsMap()
                                            .keySet())
                            : "");
        }
        // picocli wraps what a converter throws in words of its own.
        return e.getCause() instanceof BenchException cause
                ? message.replaceFirst(": .*", ": ") + cause.getMessage()
                : message;
    }
}
