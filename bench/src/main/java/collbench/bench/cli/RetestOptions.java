package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RetestRules;
import collbench.bench.analysis.RunSummary;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.results.AtomicFile;
import collbench.bench.results.Runs;
import collbench.core.result.Finding;
import collbench.core.result.Method;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code check} takes a night's retests, and asks for another. */
final class RetestOptions {
    @Option(
            names = "--retest",
            paramLabel = "FILE",
            description =
                    "A later launch that measured some of the run's sizes again. The verdict rests on all, and they are recorded as one night. Repeatable.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--next-retest",
            paramLabel = "FILE",
            description =
                    "If another launch would help, write the options to add to its sweep here, and exit 5 with nothing recorded or saved. Otherwise empty the file.")
    private @Nullable Path next;

    @Option(
            names = "--launch-failed",
            paramLabel = "REASON",
            description = "The last launch given did not end well, even if its result is sound. This fails the night.")
    private @Nullable String failure;

    /** A night's first launch, and its retests. */
    record Night(List<RunResult> runs, List<RunResult> retests) {}

    void checkWritable() {
        if (next != null) {
            AtomicFile.checkWritable(next);
        }
    }

    Night night(List<RunResult> runs, InputOptions input) {
        List<RunResult> retests = read(runs, input);
        return retests.isEmpty() ? new Night(withFailure(runs), retests) : new Night(runs, withFailure(retests));
    }

    /** A launch that knows why it failed keeps its own reason. */
    private List<RunResult> withFailure(List<RunResult> runs) {
        RunResult last = runs.getLast();
        if (failure == null || last.status() != Status.OK || last.verdict() == Verdict.FAIL) {
            return runs;
        }
        RunResult.Builder failed = Runs.copyOf(last);
        failed.status = Status.ERROR;
        failed.error = failure;
        failed.verdict = Verdict.FAIL;
        failed.findings.add(new Finding(Finding.Kind.ERROR, failure));
        List<RunResult> all = new ArrayList<>(runs);
        all.set(all.size() - 1, failed.build());
        return all;
    }

    /** The retests of {@code night}, each marked as one. */
    private List<RunResult> read(List<RunResult> night, InputOptions input) {
        Optional<Instant> start =
                Optional.ofNullable(night.getFirst().startTime()).map(Instant::parse);
        List<RunResult> retests = new ArrayList<>();
        Set<List<Point>> launches = new HashSet<>(List.of(night.getFirst().points()));
        for (Path file : files) {
            for (RunResult run : input.readSweeps(file)) {
                RunResult.Builder retest = Runs.copyOf(run);
                String owner = retest.labels.computeIfAbsent(
                        RetestRules.LABEL, _ -> start.map(Instant::toString).orElse(""));
                Flags.refuseIf(
                        start.isPresent() && !owner.equals(start.get().toString()),
                        "--retest " + file + " belongs to another run, of " + owner);
                Flags.refuseIf(
                        start.isPresent()
                                && !run.labels().containsKey(RetestRules.LABEL)
                                && run.startTime() != null
                                && Instant.parse(run.startTime()).isBefore(start.get()),
                        "--retest " + file + " is of " + run.startTime()
                                + ", before the run that it should measure again");
                Flags.refuseIf(
                        !run.points().isEmpty() && !launches.add(run.points()),
                        "--retest " + file + " is a copy of a launch that is given already");
                retests.add(retest.build());
            }
        }
        return retests;
    }

    /** Whether the verdict is put off until after another launch. */
    boolean askForAnother(List<Judgement> judgements) {
        if (next == null) {
            return false;
        }
        Judgement worst = judgements.getFirst();
        RunSummary night = worst.night();
        Method method = night.arguments().method();
        if (method == null || worst.suspectBytes().isEmpty()) {
            AtomicFile.write(next, _ -> {});
            return false;
        }
        if (night.arguments().words().indexOf("replay") == 0) {
            // A pass needs all its rows.
            AtomicFile.write(next, file -> file.write(("--retest-of " + night.time() + "\n").getBytes(UTF_8)));
            return true;
        }
        List<Long> sizes = asRequested(worst.suspectBytes(), night, method);
        String words = "--sizes " + sizes.stream().map(String::valueOf).collect(Collectors.joining(",")) + " -e "
                + Math.max(method.maxBytes(), sizes.getLast()) + " --retest-of " + night.time() + "\n";
        AtomicFile.write(next, file -> file.write(words.getBytes(UTF_8)));
        return true;
    }

    /** A point's size is rounded down from the one that was asked for, and asking for that may round it again. */
    private static List<Long> asRequested(List<Long> bytes, RunSummary night, Method method) {
        NavigableSet<Long> requested = new TreeSet<>(night.arguments()
                .option("--sizes")
                .map(SizeOptions::parse)
                .orElseGet(() -> method.stepFactor() == 1 && method.stepBytes() == 0
                        ? bytes
                        : new SizeRange(method.minBytes(), method.maxBytes(), method.stepBytes(), method.stepFactor())
                                .sizes()));
        return bytes.stream()
                .map(size -> Objects.requireNonNullElse(requested.ceiling(size), size))
                .distinct()
                .toList();
    }
}
