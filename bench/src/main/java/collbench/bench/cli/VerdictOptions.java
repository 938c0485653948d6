package collbench.bench.cli;

import collbench.bench.analysis.BusbwFloor;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RunGroup;
import collbench.bench.results.HostFile;
import collbench.bench.text.Words;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a verdict depends on, so that {@code check} and {@code report} come to the same one. */
final class VerdictOptions {
    private static final int MOST_HOSTS_NAMED = 256;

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

    @Option(
            names = "--expect-hosts",
            paramLabel = "FILE",
            description = "Fail if the run lacks a host of this host file.")
    private @Nullable Path hostFile;

    private @Nullable List<String> expectedHosts;

    List<String> match() {
        return match;
    }

    /** Whether there is anything to hold a run to without a history. */
    boolean hasFloors() {
        return !floors.isEmpty() || hostFile != null;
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

    /** Failed, if a floor is missed or a host is missing. {@code groups} are all those of the judged run's file. */
    Judgement withFloors(Judgement judgement, List<RunGroup> groups) {
        List<String> failures = new ArrayList<>();
        missingHosts(groups).ifPresent(failures::add);
        floors.forEach(floor -> BusbwFloor.parse(floor).missIn(groups).ifPresent(failures::add));
        Judgement held = judgement;
        for (String failure : failures) {
            held = held.failedBy(failure);
        }
        return held;
    }

    private Optional<String> missingHosts(List<RunGroup> groups) {
        if (hostFile == null) {
            return Optional.empty();
        }
        if (expectedHosts == null) {
            // Once only, since it may be a pipe.
            expectedHosts = HostFile.read(hostFile);
        }
        List<String> present = groups.stream()
                .flatMap(group -> group.ranksByHost().keySet().stream())
                .toList();
        if (present.isEmpty()) {
            return Optional.of("the run names no hosts, so --expect-hosts cannot be met");
        }
        List<String> missing = HostFile.missing(expectedHosts, present);
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("missing " + missing.size() + " of the " + Words.count(expectedHosts.size(), "host")
                        + " in " + hostFile + ": " + Words.some(missing, MOST_HOSTS_NAMED, ", "));
    }
}
