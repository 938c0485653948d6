package collbench.bench.analysis;

import collbench.bench.results.Hints;
import collbench.bench.results.HistoryFolder;
import collbench.bench.results.ResultFiles;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Makes a history of the runs in a folder. */
public final class HistoryLoader {
    private record Content(
            Instant modified, List<RunSummary> nights, List<Acceptance> acceptances, List<String> problems) {}

    private HistoryLoader() {}

    /** A file that cannot be read, a copy, and a run from the future are skipped, and {@code warnings} hears why. */
    public static History load(HistoryFolder folder, Hints hints, List<String> match, Consumer<String> warnings) {
        List<Content> contents = folder.files().parallelStream()
                .map(file -> read(file, hints, match))
                .sorted(Comparator.comparing(Content::modified))
                .toList();
        contents.forEach(content -> content.problems.forEach(problem -> warnings.accept("skipped " + problem)));
        List<RunSummary> nights =
                contents.stream().flatMap(content -> content.nights.stream()).toList();
        History history = new History(
                nights,
                contents.stream()
                        .flatMap(content -> content.acceptances.stream())
                        .toList());
        history.copies().stream()
                .collect(Collectors.groupingBy(
                        copy -> copy.original().file(),
                        TreeMap::new,
                        Collectors.mapping(copy -> copy.copy().file().toString(), Collectors.toList())))
                .forEach((original, copies) -> warnings.accept("skipped " + Words.some(copies) + ": the same run as "
                        + original + ", and a copy counts once"));
        List<String> ahead = nights.stream()
                .filter(history::isInTheFuture)
                .map(night -> night.file() + " (" + Words.minute(night.time()) + ")")
                .distinct()
                .toList();
        if (!ahead.isEmpty()) {
            warnings.accept("skipped " + Words.some(ahead, 3, ", ") + ": dated in the future; check that host's clock");
        }
        return history;
    }

    /** Also one that ended before it had tuned anything, which would pass for a failed night. */
    public static void refuseTuning(Path file, List<RunResult> runs) {
        if (runs.stream()
                .anyMatch(run -> run.tuning() != null || run.arguments().indexOf("tune") == 0)) {
            throw BenchException.badInput(
                    file + " is a result of tune, which has rules and no sweep; report or export shows it alone");
        }
    }

    public static RunSummary summary(RunGroup group) {
        return new RunSummary(group, HistoryFolder.timeOf(group.file(), group.runs()));
    }

    private static Content read(Path file, Hints hints, List<String> match) {
        try {
            Instant modified = HistoryFolder.modified(file);
            Optional<HistoryFolder.Accepted> accepted = HistoryFolder.accepted(file);
            if (accepted.isPresent()) {
                List<Acceptance> acceptances = RunGroup.merge(file, ResultFiles.read(file, Hints.NONE), match).stream()
                        .map(group -> new Acceptance(
                                summary(group),
                                accepted.get().reason(),
                                accepted.get().time()))
                        .toList();
                return new Content(modified, List.of(), acceptances, List.of());
            }
            List<RunResult> runs = ResultFiles.skim(file, hints);
            RunGroup.requireCollective(file, runs);
            refuseTuning(file, runs);
            if (RunGroup.areRetests(runs)) {
                throw BenchException.badInput(file + ": a retest counts only with its night");
            }
            return new Content(
                    modified,
                    RunGroup.split(file, runs, match).stream()
                            .map(HistoryLoader::summary)
                            .toList(),
                    List.of(),
                    List.of());
        } catch (BenchException e) {
            return new Content(Instant.EPOCH, List.of(), List.of(), List.of(e.getMessage()));
        }
    }
}
