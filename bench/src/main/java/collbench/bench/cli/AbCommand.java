package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.Side;
import collbench.bench.engine.RunEvent;
import collbench.bench.results.ResultFiles;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.result.Secrets;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ab",
        sortOptions = false,
        description = "Runs two benchmark commands in turn, keeps their output, and compares them. It exits 0 whatever"
                + " it finds, and 3 if a side has no good run.")
final class AbCommand implements Callable<ExitStatus> {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A command that has only failed so often has a fault of its own, and more launches would waste the allocation. */
    private static final int HOPELESS = 3;

    private static final int LONGEST_QUOTE = 200;

    @Option(
            names = "--a",
            paramLabel = "COMMAND",
            required = true,
            description = "The reference: a shell command that prints a benchmark's output.")
    private String first = "";

    @Option(names = "--b", paramLabel = "COMMAND", required = true, description = "The command to hold against it.")
    private String second = "";

    @Option(names = "--runs", paramLabel = "N", description = "Launches of each command (7).")
    private int runs = 7;

    @Option(names = "--out", paramLabel = "DIR", description = "A new folder for the launches' output (ab-DATE).")
    private @Nullable Path out;

    @Option(names = "--timeout", paramLabel = "TIME", description = "End a launch that takes longer, as failed (none).")
    private String timeout = "87600h";

    @Mixin
    private FormatOption output = new FormatOption();

    @Mixin
    private InputOptions input = new InputOptions();

    private record Arm(String name, ShellCommand command, List<RunGroup> launches, List<String> failures) {
        Arm(String name, String command) {
            this(name, new ShellCommand(command), new ArrayList<>(), new ArrayList<>());
        }
    }

    @Override
    public ExitStatus call() throws IOException, InterruptedException {
        output.format();
        input.hints();
        Flags.atLeast("--runs", runs, 1);
        Duration limit = Durations.parse("--timeout", timeout, "s");
        Flags.refuseIf(limit.isZero(), "--timeout must be above 0");
        Flags.refuseIf(first.isBlank() || second.isBlank(), "--a and --b each need a command");
        List<Arm> arms = List.of(new Arm("a", first), new Arm("b", second));
        Path folder = newFolder(arms);

        List<Integer> order = balancedOrder(runs, new Random());
        ProgressLine progress = new ProgressLine(input.err(), ThisProcess::errorStreamIsTerminal, System::nanoTime);
        progress.start();
        for (int launch = 0; launch < order.size(); launch++) {
            Arm arm = arms.get(order.get(launch));
            Path log = folder.resolve(arm.name).resolve("%03d.log".formatted(launch + 1));
            Optional<String> failure = launch(arm, log, limit, progress);
            if (failure.isPresent()) {
                setAside(arm, launch + 1, log, failure.get());
            }
            if (arm.launches.isEmpty() && arm.failures.size() == Math.min(runs, HOPELESS)) {
                throw BenchException.badEnvironment("every launch of " + arm.name + " has failed, so there is nothing"
                        + " to compare; their output is in " + folder.resolve("failed"));
            }
            progress.show(new RunEvent.Advanced(launch + 1, order.size(), "launches", Optional.empty()));
        }
        progress.clear();

        Launches launches = new Launches(input);
        List<Side> sides = arms.stream()
                .map(arm -> new Side(arm.name, launches.withoutCopies(arm.launches), Secrets.mask(arm.command.text())))
                .toList();
        List<String> warnings = Stream.concat(
                        arms.stream().flatMap(arm -> arm.failures.stream()), launches.warnings().stream())
                .toList();
        output.print(new Comparison(Grouping.given(sides)), warnings, input);
        return ExitStatus.OK;
    }

    /** In pairs, so that a drift meets both sides alike, and with each side first in half of them. */
    static List<Integer> balancedOrder(int pairs, Random random) {
        int odd = random.nextInt(2);
        List<Integer> firsts = new ArrayList<>(
                IntStream.range(0, pairs).mapToObj(pair -> (pair + odd) % 2).toList());
        Collections.shuffle(firsts, random);
        return firsts.stream().flatMap(side -> Stream.of(side, 1 - side)).toList();
    }

    /** Earlier runs in the folder would later be compared as if they were these. */
    private Path newFolder(List<Arm> arms) {
        Path folder = out != null
                ? out
                : Path.of("ab-" + STAMP.format(Instant.now()) + "-"
                        + ProcessHandle.current().pid());
        try {
            for (Arm arm : arms) {
                Flags.refuseIf(Files.exists(folder.resolve(arm.name)), "--out " + folder + " already holds runs");
            }
            for (Arm arm : arms) {
                Files.createDirectories(folder.resolve(arm.name));
            }
            Files.createDirectories(folder.resolve("stderr"));
        } catch (IOException e) {
            throw BenchException.badInput("cannot create the folder " + folder + ": " + ResultFiles.reason(e));
        }
        input.err().println("# Each launch's output goes to " + folder);
        return folder;
    }

    /** Why it failed, if it did. */
    private Optional<String> launch(Arm arm, Path log, Duration limit, ProgressLine progress)
            throws IOException, InterruptedException {
        OptionalInt status = arm.command.run(log, errorsOf(arm, log), limit);
        progress.clear();
        if (status.orElse(1) != 0) {
            return Optional.of(status.isEmpty() ? "it ran past --timeout" : "exit status " + status.getAsInt());
        }
        List<RunGroup> launches;
        try {
            launches = Side.launchesIn(log, Launches.requireSweeps(log, input.readNamed(log)));
        } catch (BenchException unreadable) {
            return Optional.of(unreadable.getMessage().replace(log + ": ", "its standard output: "));
        }
        Optional<String> failure =
                launches.stream().flatMap(launch -> launch.failures().stream()).findFirst();
        if (failure.isEmpty()) {
            arm.launches.addAll(launches);
        }
        return failure;
    }

    /** Out of its side's folder, so that {@code compare} on the two folders gives the same answer. */
    private void setAside(Arm arm, int number, Path log, String cause) throws IOException {
        Path kept = Files.createDirectories(log.resolveSibling("../failed").normalize())
                .resolve(arm.name + "-" + log.getFileName());
        Files.move(log, kept);
        String said;
        try (BufferedReader errors =
                new BufferedReader(new InputStreamReader(Files.newInputStream(errorsOf(arm, log)), UTF_8))) {
            said = errors.lines()
                    .filter(line -> line.matches("(?!#|collbench: warning).*\\p{L}.*"))
                    .findFirst()
                    .map(line -> ("; it said: %." + LONGEST_QUOTE + "s").formatted(Secrets.mask(line.strip())))
                    .orElse("");
        }
        arm.failures.add("launch " + number + ", of " + arm.name + ", failed and is left out (" + cause + said
                + "); see " + kept);
        input.warn(arm.failures.getLast());
    }

    private static Path errorsOf(Arm arm, Path log) {
        return log.resolveSibling("../stderr").normalize().resolve(arm.name + "-" + log.getFileName());
    }
}
