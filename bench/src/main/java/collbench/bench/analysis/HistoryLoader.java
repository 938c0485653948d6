package collbench.bench.analysis;

import collbench.bench.results.Hints;
import collbench.bench.results.HistoryFolder;
import collbench.bench.results.ResultFiles;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a history of the runs in a folder. */
public final class HistoryLoader {
    private record Content(
            Instant modified, List<RunSummary> nights, List<Acceptance> acceptances, List<String> problems) {}

    private HistoryLoader() {}

    /** A file that cannot be read is skipped, and {@code warnings} hears why. */
    public static History load(HistoryFolder folder, Hints hints, List<String> match, Consumer<String> warnings) {
        List<Content> contents = folder.files().parallelStream()
                .map(file -> read(file, hints, match))
                .sorted(Comparator.comparing(Content::modified))
                .toList();
        contents.forEach(content -> content.problems.forEach(problem -> warnings.accept("skipped " + problem)));
        return new History(
                contents.stream().flatMap(content -> content.nights.stream()).toList(),
                contents.stream()
                        .flatMap(content -> content.acceptances.stream())
                        .toList());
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
