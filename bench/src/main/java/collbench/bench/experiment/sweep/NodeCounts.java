package collbench.bench.experiment.sweep;

import collbench.bench.engine.Refusal;
import collbench.bench.engine.Session;
import collbench.bench.results.Runs;
import collbench.bench.text.Words;
import collbench.core.ExitStatus;
import collbench.core.result.Finding;
import collbench.core.result.Network;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Skip;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * {@code --nodes}: the sweep is run on the job's first few hosts, for each count. The job keeps one result, which this
 * divides into a run for each count, so that they never mix in a history.
 */
public final class NodeCounts {
    /** What the result held when a count began. */
    private record Start(
            List<String> hosts, int points, int cliffs, List<Skip> skipped, List<Finding> findings, String time) {}

    /** In the order of their first ranks, and for each rank the index of its own. */
    record Hosts(List<String> names, List<Integer> ofRank) {}

    private final List<Integer> counts;
    private final List<Start> starts = new CopyOnWriteArrayList<>();

    /** @param counts rising; none for a plain sweep of the whole job */
    public NodeCounts(List<Integer> counts) {
        this.counts = counts;
    }

    List<Integer> counts() {
        return counts;
    }

    /** Refuses a job that has too few. */
    Hosts hosts(Session session) {
        List<String> ofRank = session.leads()
                ? session.result().devices().stream().map(RankInfo::host).toList()
                : List.of();
        List<String> names = ofRank.stream().distinct().toList();
        Hosts hosts = session.broadcast(
                new Hosts(names, ofRank.stream().map(names::indexOf).toList()));
        if (counts.getLast() > hosts.names.size()) {
            throw new Refusal(
                    ExitStatus.BAD_INPUT,
                    "--nodes " + counts.getLast() + " is more than the job's "
                            + Words.count(hosts.names.size(), "host") + " (" + Words.some(hosts.names)
                            + "); start it on more, or give smaller counts");
        }
        return hosts;
    }

    /** On the worker that leads. What the result gains from now on belongs to these hosts. */
    void begin(List<String> hosts, RunResult soFar) {
        starts.add(new Start(
                hosts,
                soFar.points().size(),
                soFar.cliffs() == null ? 0 : soFar.cliffs().size(),
                soFar.skipped(),
                // That the job is unfinished says nothing of the counts that are.
                soFar.allFindings().stream()
                        .filter(finding -> finding.kind() != Finding.Kind.INTERRUPTED)
                        .toList(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS).toString()));
    }

    /** The last run carries whatever ended the job, so the worst of their verdicts is the job's. */
    public List<RunResult> runsOf(RunResult job) {
        // A result may have been taken just before the latest count began.
        List<Start> begun = starts.stream()
                .filter(start -> start.points <= job.points().size())
                .toList();
        return begun.isEmpty()
                ? List.of(job)
                : IntStream.range(0, begun.size())
                        .mapToObj(index -> run(job, begun, index))
                        .toList();
    }

    private static RunResult run(RunResult job, List<Start> begun, int index) {
        Start start = begun.get(index);
        RunResult.Builder run = Runs.copyOf(job);
        run.cliffs = job.cliffs() == null
                ? null
                : job.cliffs().stream()
                        .limit(index + 1 < begun.size() ? begun.get(index + 1).cliffs : Long.MAX_VALUE)
                        .skip(start.cliffs)
                        .toList();
        if (index + 1 < begun.size()) {
            Start next = begun.get(index + 1);
            run.points.subList(next.points, run.points.size()).clear();
            run.findings.retainAll(next.findings);
            run.skipped
                    .subList(Math.min(next.skipped.size(), run.skipped.size()), run.skipped.size())
                    .clear();
            run.error = null;
            run.endTime = next.time;
        }
        run.points.subList(0, start.points).clear();
        // What was skipped or found before the first count holds for all.
        run.skipped
                .subList(begun.getFirst().skipped.size(), start.skipped.size())
                .clear();
        run.findings.removeIf(finding ->
                start.findings.contains(finding) && !begun.getFirst().findings.contains(finding));
        run.verdict = Verdict.of(run.findings);
        if (run.error == null && (index + 1 < begun.size() || run.status == Status.WRONG_DATA)) {
            boolean wrong = run.findings.stream().anyMatch(finding -> finding.kind() == Finding.Kind.WRONG_DATA);
            run.status = wrong ? Status.WRONG_DATA : Status.OK;
        }
        keepOnly(Set.copyOf(start.hosts), run);
        return run.build();
    }

    private static void keepOnly(Set<String> hosts, RunResult.Builder run) {
        List<RankInfo> all = List.copyOf(run.devices);
        run.devices.clear();
        for (RankInfo rank : all) {
            if (hosts.contains(rank.host())) {
                run.devices.add(new RankInfo(
                        run.devices.size(),
                        rank.group(),
                        rank.pid(),
                        rank.host(),
                        rank.device(),
                        rank.busId(),
                        rank.deviceName()));
            }
        }
        run.ranks = run.devices.size();
        run.groupRanks = run.devices.size();
        run.portCounters.removeIf(port -> !hosts.contains(port.host()));
        if (hosts.size() == 1 && run.devices.size() < all.size()) {
            // The evidence is of the whole job, and says nothing of the paths within one host.
            run.network = Network.UNKNOWN;
        }
    }
}
