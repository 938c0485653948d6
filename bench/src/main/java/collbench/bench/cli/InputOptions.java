package collbench.bench.cli;

import collbench.bench.analysis.HistoryLoader;
import collbench.bench.analysis.RunGroup;
import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.bench.results.Runs;
import collbench.core.collective.Collectives;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that read results share. */
final class InputOptions extends Invocation {
    @Option(names = "--collective", paramLabel = "NAME", description = "The collective of a log that does not say.")
    private @Nullable String collective;

    @Option(names = "--ranks", paramLabel = "N", description = "The rank count of a log that does not say.")
    private @Nullable Integer ranks;

    Hints hints() {
        return new Hints(
                collective == null ? null : Collectives.named(collective).label(),
                ranks == null ? null : (Integer) Flags.atLeast("--ranks", ranks, 1));
    }

    /** Passes on what could not be read of it. */
    List<RunResult> read(Path file) {
        List<RunResult> runs = ResultFiles.read(file, hints());
        passOnWarnings(file, runs);
        return runs;
    }

    void passOnWarnings(Path file, List<RunResult> runs) {
        readingWarnings(file, runs).forEach(this::warn);
    }

    static List<String> readingWarnings(Path file, List<RunResult> runs) {
        return runs.stream()
                .flatMap(run -> Runs.readingWarnings(run).stream())
                .map(warning -> ResultFiles.nameOf(file) + ": " + warning)
                .toList();
    }

    /** For judging, where a run of an unknown collective would meet those of another. */
    List<RunResult> readNamed(Path file) {
        List<RunResult> runs = read(file);
        RunGroup.requireCollective(file, runs);
        return runs;
    }

    /** Runs that a history can hold. */
    List<RunResult> readSweeps(Path file) {
        List<RunResult> runs = readNamed(file);
        Flags.refuseIf(
                runs.stream().anyMatch(run -> run.survey() != null),
                file + " is a result of locate, which gives its own verdict; a history holds sweeps");
        Flags.refuseIf(
                runs.stream().anyMatch(run -> run.certificate() != null),
                file + " is a result of certify, which gives its own verdict; a history holds sweeps");
        Flags.refuseIf(
                runs.stream().anyMatch(run -> run.soak() != null),
                file + " is a result of soak, which gives its own verdict; a history holds sweeps");
        HistoryLoader.refuseTuning(file, runs);
        Flags.refuseIf(
                holdsSeveralNodes(runs),
                ResultFiles.nameOf(file)
                        + " holds runs of different hosts, and judged as one a slow host would be hidden; use compare, or a file for each");
        return runs;
    }

    /** As pdsh gathers them: logs of one collective, each from other hosts. */
    private static boolean holdsSeveralNodes(List<RunResult> runs) {
        Map<String, Set<String>> firstHosts = new HashMap<>();
        for (RunResult run : runs) {
            Set<String> hosts = run.devices().stream().map(RankInfo::host).collect(Collectors.toSet());
            if (run.startTime() == null
                    && !run.points().isEmpty()
                    && !hosts.isEmpty()
                    && Collections.disjoint(
                            hosts,
                            firstHosts.computeIfAbsent(run.points().getFirst().collective(), _ -> hosts))) {
                return true;
            }
        }
        return false;
    }

    void warn(String text) {
        err().println("collbench: warning: " + text.replaceAll("\\p{Cc}", " "));
    }
}
