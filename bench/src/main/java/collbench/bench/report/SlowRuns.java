package collbench.bench.report;

import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.Party;
import collbench.bench.analysis.RunSummary;
import collbench.bench.text.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The runs of a folder that are slower than its others, each by its worst gap. In a folder of nodes' logs each is a node
 * to look at. In a year of nights most are long over, and would bury what is not.
 */
final class SlowRuns {
    /** A run is recent if it is among this many last runs, or at most this many days older than the last. */
    private static final int RECENT = 14;

    private final List<Gap> current = new ArrayList<>();
    private final List<Gap> past = new ArrayList<>();
    private final IdentityHashMap<Gap, List<Judgement>> timelines = new IdentityHashMap<>();

    private SlowRuns() {}

    static SlowRuns of(ReportInput input) {
        SlowRuns slow = new SlowRuns();
        if (!input.slowRuns().isEmpty()) {
            input.timelines().forEach(nights -> slow.add(input, nights));
        }
        slow.current.sort(Gap.WORST_FIRST);
        slow.past.sort(Gap.WORST_FIRST);
        return slow;
    }

    /** Recent, and on hosts that the latest run has not measured since. The worst comes first. */
    List<Gap> current() {
        return current;
    }

    /** All of one history, the current ones first. */
    List<Gap> in(List<Judgement> nights) {
        return Stream.concat(current.stream(), past.stream())
                .filter(gap -> timelineOf(gap).orElseThrow().getLast().equals(nights.getLast()))
                .toList();
    }

    Optional<List<Judgement>> timelineOf(Gap gap) {
        return Optional.ofNullable(timelines.get(gap));
    }

    /** Of those that are not current. */
    Optional<String> note() {
        return past.stream()
                .findFirst()
                .map(worst -> "The history lists " + Words.count(past.size(), "earlier slow run") + ". The worst: "
                        + GapText.headline(worst) + ".");
    }

    private void add(ReportInput input, List<Judgement> nights) {
        RunSummary latest = nights.getLast().night();
        Set<String> latestHosts = Set.copyOf(Party.of(
                        "",
                        input.launches()
                                .filter(launch -> launch.file().equals(latest.file()))
                                .toList())
                .hosts());
        Instant since = latest.time().minus(Duration.ofDays(RECENT));
        Set<Path> files = nights.stream().map(run -> run.night().file()).collect(Collectors.toSet());
        Set<Path> recent = new HashSet<>();
        for (int i = 0; i < nights.size(); i++) {
            RunSummary night = nights.get(i).night();
            if (i >= nights.size() - RECENT || !night.time().isBefore(since)) {
                recent.add(night.file());
            }
        }
        for (Gap gap : GapText.worstOfEach(input.slowRuns())) {
            Path file = gap.slower().files().getFirst();
            if (files.contains(file) && timelines.putIfAbsent(gap, nights) == null) {
                List<String> hosts = gap.slower().hosts();
                boolean measuredSince =
                        !file.equals(latest.file()) && !hosts.isEmpty() && latestHosts.containsAll(hosts);
                (recent.contains(file) && !measuredSince ? current : past).add(gap);
            }
        }
    }
}
