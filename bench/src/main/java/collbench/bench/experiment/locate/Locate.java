package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.Split;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.backend.Communicator;
import collbench.core.result.Finding;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import collbench.core.result.Suspect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the host, rank or link that is slow. The worker that leads searches and reports; the others only measure.
 *
 * @param sizesBytes at which to compare pairs; if there are none, one that suits the memory
 */
public record Locate(List<Long> sizesBytes, boolean allPairs) implements Experiment {
    private static final String NO_LIKE =
            "no two pairs of ranks in this job can be compared. Use 3 hosts or more, or 4 ranks.";
    private static final long LATENCY_BYTES = 8;
    private static final long HOST_BYTES = 4L << 20;
    private static final long GPU_BYTES = 32L << 20;

    @Override
    public boolean prepare(Session session, RunListener listener) {
        if (Split.from(System.getenv()).isPresent()) {
            listener.warning("locate pairs the ranks itself, so NCCL_TESTS_SPLIT does not apply");
        }
        session.world().agree(() -> check(session));
        return false;
    }

    @Override
    public void run(Session session, RunListener listener) {
        List<Long> sizes = sizes(session);
        Exchanges exchanges = new Exchanges(session, listener, sizes);
        if (!session.leads()) {
            exchanges.follow();
            exchanges.close();
            return;
        }
        RunResult run = session.result();
        List<String> hosts = run.devices().stream().map(RankInfo::host).toList();
        listener.event(new RunEvent.Line("# collbench locate: " + hosts.size() + " ranks on "
                + Words.count(hosts.stream().distinct().count(), "host") + ", " + run.backend() + " over "
                + run.transport() + ", " + run.memory() + " memory, network "
                + requireNonNull(run.network()).label()));
        Search.Result found = Search.run(hosts, sizes, allPairs, exchanges);
        // Not in a finally block: after a failure other ranks may still be using the buffers.
        exchanges.dismiss();
        exchanges.close();

        session.record(result -> {
            result.suspects = found.suspects();
            result.survey = found.survey();
        });
        found.warnings().forEach(listener::warning);
        lines(found, run.devices()).forEach(line -> listener.event(new RunEvent.Line(line)));
        found.suspects()
                .forEach(suspect ->
                        listener.finding(new Finding(Finding.Kind.SLOW, suspect.title() + ": " + suspect.evidence())));
        if (!found.survey().judged()) {
            listener.finding(new Finding(Finding.Kind.NOT_JUDGED, NO_LIKE));
        }
    }

    static List<String> lines(Search.Result found, List<RankInfo> devices) {
        List<String> lines = new ArrayList<>();
        found.notes().forEach(note -> lines.add("# " + note));
        for (Suspect suspect : found.suspects()) {
            RankInfo first = devices.get(suspect.ranks().getFirst());
            boolean onGpu =
                    suspect.kind() == Suspect.Kind.RANK && !first.busId().matches("[0:]*");
            lines.add("Slow: " + suspect.title() + (onGpu ? " (GPU " + first.busId() + ")" : "") + ": "
                    + suspect.evidence());
        }
        Survey survey = found.survey();
        if (!survey.judged()) {
            lines.add("No verdict: " + NO_LIKE);
        } else if (found.suspects().isEmpty()) {
            lines.add("Nothing is slow among " + survey.pairs().size() + " pairs of ranks, in " + survey.rounds()
                    + " rounds.");
        }
        if (!survey.allPairs()) {
            lines.add("Every host was tried, but only a sample of the links; --all-pairs tries them all.");
        }
        return lines;
    }

    /**
     * The hosts with a fault of their own, by the short names that Slurm uses. Neither end of a link between hosts is at
     * fault.
     */
    public static List<String> excluded(List<Suspect> suspects) {
        return suspects.stream()
                .filter(suspect -> suspect.hosts().size() == 1)
                .map(suspect -> suspect.hosts().getFirst())
                .map(host -> host.matches("[\\d.]+") ? host : host.split("\\.", 2)[0])
                .distinct()
                .toList();
    }

    private List<Long> check(Session session) {
        Communicator communicator = session.world().communicator();
        if (communicator.size() < 2) {
            throw BenchException.badInput("locate needs at least 2 ranks; start it with mpirun or srun");
        }
        List<Long> sizes = sizes(session);
        long mostBytes = communicator.members().getFirst().memory().largestMessageBytes(session.deviceSharers());
        if (sizes.getLast() > mostBytes) {
            throw BenchException.badEnvironment("cannot run " + Sizes.format(sizes.getLast())
                    + ": the memory holds messages of " + Sizes.format(Math.max(0, mostBytes)) + " at most");
        }
        return sizes;
    }

    private List<Long> sizes(Session session) {
        boolean onHost =
                session.world().communicator().members().getFirst().memory().onHost();
        List<Long> asked = sizesBytes.isEmpty() ? List.of(onHost ? HOST_BYTES : GPU_BYTES) : sizesBytes;
        return Stream.concat(Stream.of(LATENCY_BYTES), asked.stream().filter(bytes -> bytes > LATENCY_BYTES))
                .toList();
    }
}
