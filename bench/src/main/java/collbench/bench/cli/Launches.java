package collbench.bench.cli;

import collbench.bench.analysis.Copies;
import collbench.bench.analysis.HistoryLoader;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.Side;
import collbench.bench.results.ResultFiles;
import collbench.core.result.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads files and folders as launches to compare, and keeps count of what it left out or doubts. */
final class Launches {
    private final InputOptions input;
    private final List<String> warnings = new ArrayList<>();

    Launches(InputOptions input) {
        this.input = input;
    }

    /** Each has also been given as a warning. */
    List<String> warnings() {
        return warnings;
    }

    List<Side> sides(Map<String, List<Path>> groups) {
        List<Side> sides = groups.entrySet().stream()
                .map(group -> new Side(group.getKey(), in(group.getValue())))
                .toList();
        Map<RunGroup, String> names = new HashMap<>();
        sides.forEach(side -> side.launches().forEach(launch -> names.put(launch, side.name())));
        Copies.among(sides.stream().flatMap(side -> side.launches().stream()).toList())
                .forEach((copy, original) -> note(ResultFiles.nameOf(copy.file()) + " has a run that is in both "
                        + names.get(original) + " and " + names.get(copy) + ", which makes them look alike"));
        return sides;
    }

    List<RunGroup> in(List<Path> paths) {
        List<RunGroup> launches = new ArrayList<>();
        BiConsumer<Path, List<RunResult>> add =
                (file, runs) -> launches.addAll(Side.launchesIn(file, requireSweeps(file, runs)));
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                InputFolder.read(path, input, add, this::note);
            } else {
                add.accept(path, input.read(path));
            }
        }
        return withoutCopies(launches);
    }

    /** Copies would pass for launches that agree perfectly, and so make any gap look sure. */
    List<RunGroup> withoutCopies(List<RunGroup> launches) {
        Map<RunGroup, RunGroup> copies = Copies.among(launches);
        copies.forEach((copy, original) -> note(ResultFiles.nameOf(copy.file()) + " repeats a run of "
                + ResultFiles.nameOf(original.file()) + ", which counts once"));
        return launches.stream().filter(launch -> !copies.containsKey(launch)).toList();
    }

    static List<RunResult> requireSweeps(Path file, List<RunResult> runs) {
        Flags.refuseIf(
                runs.stream().anyMatch(run -> run.survey() != null),
                file + " is a result of locate, which has pairs of ranks and no sweep; report or export shows them");
        Flags.refuseIf(
                runs.stream().anyMatch(run -> run.certificate() != null),
                file + " is a result of certify, which has checks and no sweep; report or export shows them");
        HistoryLoader.refuseTuning(file, runs);
        return runs;
    }

    private void note(String why) {
        warnings.add(why);
        input.warn(why);
    }
}
