package collbench.bench.cli;

import collbench.bench.analysis.BusbwFloor;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RunGroup;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What a verdict depends on, so that {@code check} and {@code report} come to the same one. */
final class VerdictOptions {
    @Option(
            names = "--match",
            paramLabel = "LABEL",
            split = ",",
            description = "Judge only by runs with the same value of this label. Repeatable.")
    private List<String> match = new ArrayList<>();

    @Option(
            names = "--min-busbw",
            paramLabel = "COLLECTIVE:SIZE=GB/S",
            description = "Fail if that point is slower, or missing. Repeatable.")
    private List<String> floors = new ArrayList<>();

    List<String> match() {
        return match;
    }

    boolean hasFloors() {
        return !floors.isEmpty();
    }

    /** Refuses a label that the runs lack, since a misspelt one would quietly match everything. */
    List<RunGroup> groups(Path file, List<RunResult> runs) {
        for (String label : match) {
            Flags.refuseIf(
                    runs.stream()
                            .allMatch(run ->
                                    run.status() == Status.OK && !run.labels().containsKey(label)),
                    file + " has no label '" + label + "' to --match; give the sweep --label " + label + "=VALUE");
        }
        return RunGroup.merge(file, runs, match);
    }

    /** {@code groups} are all those of the judged run's file. */
    Judgement withFloors(Judgement judgement, List<RunGroup> groups) {
        return judgement.heldTo(
                floors.stream().map(BusbwFloor::parse).toList(),
                groups.stream().flatMap(group -> group.points().stream()).toList());
    }
}
