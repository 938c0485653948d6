package collbench.bench.analysis;

import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Launches that a comparison counts as one group. */
public final class Side {
    private final String name;
    private final List<RunGroup> launches;
    private final Map<Series, List<RunGroup>> launchesBySeries = new LinkedHashMap<>();
    private final Party party;
    private final String command;

    public Side(String name, List<RunGroup> launches) {
        this(name, launches, "");
    }

    /** @param command that made the launches; empty if it is not known */
    public Side(String name, List<RunGroup> launches, String command) {
        this.command = command;
        this.name = name;
        this.launches = List.copyOf(launches);
        for (RunGroup launch : launches) {
            launch.curves()
                    .keySet()
                    .forEach(series -> launchesBySeries
                            .computeIfAbsent(series, _ -> new ArrayList<>())
                            .add(launch));
        }
        party = Party.of(name, launches);
    }

    /** A file's runs of one set-up on the same hosts are one launch, until a run repeats what an earlier one measured. */
    public static List<RunGroup> launchesIn(Path file, List<RunResult> runs) {
        return runs.stream()
                .collect(Collectors.groupingBy(
                        run -> Setup.ranksByHost(run).keySet(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(sameHosts -> RunGroup.split(file, sameHosts, List.of()).stream())
                .toList();
    }

    public String name() {
        return name;
    }

    String command() {
        return command;
    }

    public Party party() {
        return party;
    }

    public List<RunGroup> launches() {
        return launches;
    }

    public List<RunResult> runs() {
        return launches.stream().flatMap(launch -> launch.runs().stream()).toList();
    }

    /** How often its most measured series was launched. */
    public int repeats() {
        return launchesBySeries.values().stream().mapToInt(List::size).max().orElse(0);
    }

    Set<String> rankCounts() {
        return launches.stream().map(launch -> launch.setup().part(Setup.RANKS)).collect(Collectors.toSet());
    }

    List<Curve> curves() {
        return launchesBySeries.entrySet().stream()
                .map(series -> Curve.of(this, series.getKey(), series.getValue()))
                .toList();
    }
}
