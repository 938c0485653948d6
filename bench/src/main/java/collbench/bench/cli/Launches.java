package collbench.bench.cli;

import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.Side;
import collbench.bench.results.Hints;
import collbench.bench.results.HistoryFolder;
import collbench.bench.results.ResultFiles;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads files and folders as launches to compare, and keeps count of what it had to leave out. */
final class Launches {
    private record Content(
            Path file, List<RunResult> runs, @Nullable String problem) {}

    private final InputOptions input;
    private final List<String> leftOut = new ArrayList<>();

    Launches(InputOptions input) {
        this.input = input;
    }

    /** Each has also been given as a warning. */
    List<String> leftOut() {
        return leftOut;
    }

    List<Side> sides(Map<String, List<Path>> groups) {
        return groups.entrySet().stream()
                .map(group -> new Side(group.getKey(), in(group.getValue())))
                .toList();
    }

    List<RunGroup> in(List<Path> paths) {
        List<RunGroup> launches = new ArrayList<>();
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                int before = launches.size();
                inFolder(path, launches);
                Flags.refuseIf(launches.size() == before, "there is no result in " + path);
            } else {
                launches.addAll(Side.launchesIn(path, requireSweeps(path, input.read(path))));
            }
        }
        return withoutCopies(launches);
    }

    /** Copies would pass for launches that agree perfectly, and so make any gap look sure. */
    List<RunGroup> withoutCopies(List<RunGroup> launches) {
        Map<List<Object>, RunGroup> originals = new LinkedHashMap<>();
        for (RunGroup launch : launches) {
            RunResult first = launch.runs().getFirst();
            RunGroup original = originals.putIfAbsent(
                    List.of(
                            first.devices(),
                            String.valueOf(first.startTime()),
                            launch.points().isEmpty() ? launch : launch.points()),
                    launch);
            if (original != null) {
                leaveOut(launch.file() + " repeats a run of " + original.file() + ", which counts once");
            }
        }
        return List.copyOf(originals.values());
    }

    private void inFolder(Path folder, List<RunGroup> launches) {
        Hints hints = input.hints();
        List<Content> contents = new HistoryFolder(folder)
                .files().parallelStream()
                        .filter(file -> !file.toString().endsWith(".accepted"))
                        .map(file -> content(file, hints))
                        .toList();
        for (Content content : contents) {
            if (content.problem != null) {
                leaveOut("skipped " + content.problem);
            }
            content.runs.stream()
                    .filter(run -> !run.tool().equals(RunResult.COLLBENCH))
                    .flatMap(run -> run.warnings().stream())
                    .forEach(warning -> input.warn(content.file + ": " + warning));
            launches.addAll(Side.launchesIn(content.file, content.runs));
        }
    }

    private static Content content(Path file, Hints hints) {
        try {
            return new Content(file, requireSweeps(file, ResultFiles.read(file, hints)), null);
        } catch (BenchException unreadable) {
            return new Content(file, List.of(), unreadable.getMessage());
        }
    }

    static List<RunResult> requireSweeps(Path file, List<RunResult> runs) {
        Flags.refuseIf(
                runs.stream().anyMatch(run -> run.survey() != null),
                file + " is a result of locate, which has pairs of ranks and no sweep; report or export shows them");
        Flags.refuseIf(
                runs.stream().anyMatch(run -> run.certificate() != null),
                file + " is a result of certify, which has checks and no sweep; report or export shows them");
        return runs;
    }

    private void leaveOut(String why) {
        leftOut.add(why);
        input.warn(why);
    }
}
